package io.turnout.bus.config;

import io.turnout.bus.BusException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The keys and values of one table of a configuration file, which a parser of its syntax has added. Every fault, one that
 * a conversion throws included, names the file, the line and the key.
 */
public final class ConfigTable {
    private record Value(int line, Object content) {}

    private final Path file;
    private final Function<String, RuntimeException> failure;
    private final String prefix;
    private final int line;
    private final Map<String, List<Value>> values = new LinkedHashMap<>();

    /** @param failure makes the exception for a fault's message */
    public ConfigTable(Path file, Function<String, RuntimeException> failure) {
        this(file, failure, "", 1);
    }

    private ConfigTable(Path file, Function<String, RuntimeException> failure, String prefix, int line) {
        this.file = file;
        this.failure = failure;
        this.prefix = prefix;
        this.line = line;
    }

    /** Reads true or false as Python's configuration files spell them. */
    public static boolean parseBoolean(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw new IllegalArgumentException("'" + text + "' is neither True nor False");
        };
    }

    /** Adds a string, a {@link Long}, a {@link Boolean}, an {@link #inner} table or a list of those. A key may repeat. */
    public void add(String key, int line, Object content) {
        values.computeIfAbsent(key, first -> new ArrayList<>()).add(new Value(line, content));
    }

    /** Returns an empty table, to be added under this key. */
    public ConfigTable inner(String key, int line) {
        return new ConfigTable(file, failure, prefix + key + ".", line);
    }

    public Set<String> keys() {
        return values.keySet();
    }

    public boolean has(String key) {
        return values.containsKey(key);
    }

    /** Refuses any other key, since a misspelt one would silently leave a default in force. */
    public ConfigTable allowOnly(String... keys) {
        for (String key : keys()) {
            if (!List.of(keys).contains(key)) {
                throw fault(key, "there is no such key; here the keys are " + String.join(", ", keys));
            }
        }
        return this;
    }

    /** Returns an inner table, which may hold only these keys. */
    public Optional<ConfigTable> section(String key, String... keys) {
        return get(key, ConfigTable.class, "a table, written [" + prefix + key + "]")
                .map(inner -> inner.allowOnly(keys));
    }

    public List<ConfigTable> sections(String key, String... keys) {
        return list(key, ConfigTable.class, "tables, each written [[" + prefix + key + "]]").orElse(List.of()).stream()
                .map(inner -> inner.allowOnly(keys))
                .toList();
    }

    public Optional<String> text(String key) {
        return get(key, String.class, "a string in quotes");
    }

    public String requiredText(String key) {
        return text(key).filter(text -> !text.isBlank()).orElseThrow(() -> fault(key, "this key is missing or empty"));
    }

    /** A relative path starts at the file's own folder, so that it does not depend on where the program is started. */
    public Optional<Path> path(String key) {
        return text(key).map(text -> convert(key, lineOf(key), requiredText(key), file::resolveSibling));
    }

    public Optional<List<String>> texts(String key) {
        return list(key, String.class, "a list of strings, such as [\"a\", \"b\"]");
    }

    public Optional<Boolean> flag(String key) {
        return get(key, Boolean.class, "true or false, without quotes");
    }

    public <T> Optional<T> value(String key, Function<String, T> conversion) {
        return text(key).map(text -> convert(key, lineOf(key), text, conversion));
    }

    public <T> Optional<T> values(String key, Function<List<String>, T> conversion) {
        return texts(key).map(texts -> convert(key, lineOf(key), texts, conversion));
    }

    public <T> Optional<T> number(String key, Function<Long, T> conversion) {
        return get(key, Long.class, "a whole number, without quotes")
                .map(number -> convert(key, lineOf(key), number, conversion));
    }

    /** Converts each value of a key that may be repeated. */
    public <T> List<T> each(String key, Function<String, T> conversion) {
        return values.getOrDefault(key, List.of()).stream()
                .map(value -> convert(key, value.line(), value.content().toString(), conversion))
                .toList();
    }

    public RuntimeException fault(String key, String problem) {
        return fault(key, lineOf(key), problem);
    }

    public RuntimeException fault(int line, String problem) {
        return failure.apply(file + ", line " + line + ": " + problem);
    }

    private RuntimeException fault(String key, int line, String problem) {
        return fault(line, prefix + key + ": " + problem);
    }

    private <V, T> T convert(String key, int line, V value, Function<V, T> conversion) {
        try {
            return conversion.apply(value);
        } catch (IllegalArgumentException | BusException e) {
            throw fault(
                    key,
                    line,
                    String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }

    private <T> Optional<List<T>> list(String key, Class<T> elements, String expected) {
        return get(key, List.class, expected)
                .map(list -> ((List<?>) list)
                        .stream()
                                .map(element -> cast(key, element, elements, expected))
                                .toList());
    }

    private <T> Optional<T> get(String key, Class<T> type, String expected) {
        List<Value> all = values.getOrDefault(key, List.of());
        for (Value value : all) {
            if (!value.content().equals(all.get(0).content())) {
                throw fault(key, value.line(), "it has another value on line " + lineOf(key));
            }
        }
        return all.stream().findFirst().map(value -> cast(key, value.content(), type, expected));
    }

    private <T> T cast(String key, Object content, Class<T> type, String expected) {
        if (!type.isInstance(content)) {
            throw fault(key, "expected " + expected);
        }
        return type.cast(content);
    }

    private int lineOf(String key) {
        List<Value> all = values.get(key);
        return all == null ? line : all.get(0).line();
    }
}
