package io.turnout.broker.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.ExchangeType;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * About how much heap each thing that a client makes takes, in the broker and the engine together. The figures are measured
 * ones, rounded up to cover recovery and the moments when a table grows. {@code TopologyMemoryTest} holds them to that.
 */
public final class HeapSizes {
    public static final int CHANNEL = 2000;

    private static final int QUEUE = 1150;
    private static final int EXCHANGE = 4600;
    private static final int BINDING = 900;
    private static final int CONSUMER = 700;
    /** A name is held as text, as bytes, in the trie and in its definition. */
    private static final int PER_NAME_BYTE = 8;
    /** Each word of a pattern with a wildcard is a node of the trie. */
    private static final int PER_WORD = 250;

    private static final int PER_ARGUMENT = 300;

    private HeapSizes() {}

    public static int ofQueue(String name, Map<String, ?> arguments) {
        return QUEUE + ofText(name) + ofValue(arguments);
    }

    public static int ofConsumer(Map<String, ?> arguments, @Nullable String selector) {
        // A selector's parse tree has a node for every few characters.
        return CONSUMER + ofValue(arguments) + (selector == null ? 0 : 8 * ofText(selector));
    }

    static int ofExchange(String name, @Nullable String alternate) {
        return EXCHANGE + ofText(name) + (alternate == null ? 0 : ofText(alternate));
    }

    static int ofBinding(ExchangeEntry source, Resource destination, String pattern, Map<String, ?> arguments) {
        boolean wild = source.exchange.type() == ExchangeType.TOPIC && (pattern.contains("*") || pattern.contains("#"));
        int words = wild ? 1 + pattern.length() - pattern.replace(".", "").length() : 0;
        // Its definition repeats both names.
        return BINDING
                + ofText(pattern)
                + (ofText(source.name) + ofText(destination.name)) / 4
                + words * PER_WORD
                + 2 * ofValue(arguments);
    }

    private static int ofText(String text) {
        return PER_NAME_BYTE * text.getBytes(UTF_8).length;
    }

    private static int ofValue(@Nullable Object value) {
        if (value instanceof Map<?, ?> table) {
            return ofAll(table.keySet()) / 2 + ofAll(table.values()) / 2;
        }
        if (value instanceof Collection<?> array) {
            return ofAll(array) / 2;
        }
        return value instanceof byte[] bytes
                ? PER_NAME_BYTE * bytes.length
                : value instanceof String text ? ofText(text) : 0;
    }

    private static int ofAll(Collection<?> values) {
        int bytes = 0;
        for (Object value : values) {
            bytes += PER_ARGUMENT + 2 * ofValue(value);
        }
        return bytes;
    }
}
