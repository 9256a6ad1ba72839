package io.turnout.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.turnout.bus.config.ConfigTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** The syntax of the server's config file. */
final class TomlFile {
    private static final Pattern LOOKALIKE = Pattern.compile("[\\p{Z}\\p{Cc}\\p{Cf}\\p{Pi}\\p{Pf}&&[^ \\t]]");

    private TomlFile() {}

    static ConfigTable read(Path file) throws IOException {
        if (Files.isDirectory(file)) { // the JDK's own message leaves the name out
            throw new IOException(file + ": a directory, not a TOML file");
        }
        ConfigTable root = new ConfigTable(file, ConfigException::new);
        String text = new String(Files.readAllBytes(file), UTF_8);
        int undecodable = text.indexOf('\uFFFD');
        if (undecodable >= 0) {
            int line = (int) text.substring(0, undecodable + 1).lines().count();
            throw root.fault(line, "the text is not UTF-8; save the file as UTF-8");
        }
        String bare = text.startsWith("\uFEFF") ? text.substring(1) : text;
        TomlParseResult toml = Toml.parse(bare);
        if (toml.hasErrors()) {
            TomlParseError first = toml.errors().get(0);
            // What the parser did not expect may be part of a password.
            String problem =
                    String.valueOf(first.getMessage()).replaceFirst("(?s)^Unexpected '.*?', expected", "expected");
            throw root.fault(
                    first.position().line(),
                    "not valid TOML at column " + first.position().column() + ": " + lookalikeAt(first.position(), bare)
                            + problem);
        }
        return fill(root, toml);
    }

    private static ConfigTable fill(ConfigTable table, TomlTable toml) {
        for (Map.Entry<String, Object> entry : toml.entrySet()) {
            int line = requireNonNull(toml.inputPositionOf(List.of(entry.getKey())))
                    .line();
            table.add(entry.getKey(), line, convert(table, entry.getKey(), line, entry.getValue()));
        }
        return table;
    }

    private static Object convert(ConfigTable table, String key, int line, Object value) {
        if (value instanceof TomlArray array) {
            return IntStream.range(0, array.size())
                    .mapToObj(i -> convert(table, key, array.inputPositionOf(i).line(), array.get(i)))
                    .toList();
        }
        return value instanceof TomlTable inner ? fill(table.inner(key, line), inner) : value;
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
}
