package io.turnout.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/**
 * A TOML table that may hold only the keys that it was opened with. Every fault, one that a conversion throws as
 * {@link IllegalArgumentException} included, becomes a {@link ConfigException} that names the key and its line.
 */
final class Section {
    private static final Pattern LOOKALIKE = Pattern.compile("[\\p{Z}\\p{Cc}\\p{Cf}\\p{Pi}\\p{Pf}&&[^ \\t]]");

    private final Path file;
    private final String prefix;
    private final int line;
    private final TomlTable table;

    private Section(Path file, String prefix, int line, TomlTable table, String... keys) {
        this.file = file;
        this.prefix = prefix;
        this.line = line;
        this.table = table;
        for (String key : table.keySet()) {
            if (!List.of(keys).contains(key)) {
                throw fault(key, "there is no such key; here the keys are " + String.join(", ", keys));
            }
        }
    }

    static Section read(Path file, String... keys) throws IOException {
        if (Files.isDirectory(file)) { // the JDK's own message leaves the name out
            throw new IOException(file + ": a directory, not a TOML file");
        }
        String text = new String(Files.readAllBytes(file), UTF_8);
        int undecodable = text.indexOf('\uFFFD');
        if (undecodable >= 0) {
            int line = (int) text.substring(0, undecodable + 1).lines().count();
            throw new ConfigException(file, line, "the text is not UTF-8; save the file as UTF-8");
        }
        String bare = text.startsWith("\uFEFF") ? text.substring(1) : text;
        TomlParseResult toml = Toml.parse(bare);
        if (toml.hasErrors()) {
            TomlParseError first = toml.errors().get(0);
            // What the parser did not expect may be part of a password.
            String problem =
                    String.valueOf(first.getMessage()).replaceFirst("(?s)^Unexpected '.*?', expected", "expected");
            throw new ConfigException(
                    file,
                    first.position().line(),
                    "not valid TOML at column " + first.position().column() + ": " + lookalikeAt(first.position(), bare)
                            + problem);
        }
        return new Section(file, "", 1, toml, keys);
    }

    /** Names a character that an editor does not show for what it is, as text pasted from a page often has. */
    private static String lookalikeAt(TomlPosition position, String text) {
        return Stream.of(text.split("\r?\n"))
                .skip(position.line() - 1L)
                .limit(1)
                .flatMap(line ->
                        line.codePoints().skip(position.column() - 1L).limit(1).boxed())
                .filter(character ->
                        LOOKALIKE.matcher(Character.toString(character)).matches())
                .map(character -> "found the character " + Character.getName(character) + ", but ")
                .findFirst()
                .orElse("");
    }

    boolean has(String key) {
        return table.contains(key);
    }

    Optional<Section> section(String key, String... keys) {
        return get(key, TomlTable.class, "a table, written [" + prefix + key + "]")
                .map(inner -> new Section(file, prefix + key + ".", lineOf(key), inner, keys));
    }

    List<Section> sections(String key, String... keys) {
        String expected = "tables, each written [[" + prefix + key + "]]";
        return array(key, TomlTable.class, expected).stream()
                .flatMap(array -> IntStream.range(0, array.size())
                        .mapToObj(i -> new Section(
                                file,
                                prefix + key + ".",
                                array.inputPositionOf(i).line(),
                                array.getTable(i),
                                keys)))
                .toList();
    }

    Optional<String> text(String key) {
        return get(key, String.class, "a string in quotes");
    }

    String requiredText(String key) {
        return text(key).filter(text -> !text.isBlank()).orElseThrow(() -> fault(key, "this key is missing or empty"));
    }

    /** A relative path starts at the file's own folder, so that it does not depend on where the server is started. */
    Optional<Path> path(String key) {
        return has(key) ? blaming(key, Optional.of(requiredText(key)), file::resolveSibling) : Optional.empty();
    }

    Optional<List<String>> texts(String key) {
        return array(key, String.class, "a list of strings, such as [\"a\", \"b\"]")
                .map(array -> array.toList().stream().map(String.class::cast).toList());
    }

    <T> Optional<T> values(String key, Function<List<String>, T> conversion) {
        return blaming(key, texts(key), conversion);
    }

    <T> Optional<T> number(String key, Function<Long, T> conversion) {
        return blaming(key, get(key, Long.class, "a whole number, without quotes"), conversion);
    }

    Optional<Boolean> flag(String key) {
        return get(key, Boolean.class, "true or false, without quotes");
    }

    /** Converts a string, and blames its key if that is refused. */
    <T> Optional<T> value(String key, Function<String, T> conversion) {
        return blaming(key, text(key), conversion);
    }

    private <V, T> Optional<T> blaming(String key, Optional<V> value, Function<V, T> conversion) {
        try {
            return value.map(conversion);
        } catch (IllegalArgumentException e) {
            throw fault(key, String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }

    ConfigException fault(String key, String problem) {
        return new ConfigException(file, lineOf(key), prefix + key + ": " + problem);
    }

    private Optional<TomlArray> array(String key, Class<?> elements, String expected) {
        Optional<TomlArray> array = get(key, TomlArray.class, expected);
        if (array.isPresent() && !array.get().toList().stream().allMatch(elements::isInstance)) {
            throw fault(key, "expected " + expected);
        }
        return array;
    }

    private <T> Optional<T> get(String key, Class<T> type, String expected) {
        Object value = table.get(key);
        if (value != null && !type.isInstance(value)) {
            throw fault(key, "expected " + expected);
        }
        return Optional.ofNullable(type.cast(value));
    }

    private int lineOf(String key) {
        TomlPosition position = table.inputPositionOf(List.of(key));
        return position == null ? line : position.line();
    }
}
