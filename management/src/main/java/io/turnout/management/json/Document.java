package io.turnout.management.json;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object to be written, with its fields in the order in which they were added. */
public final class Document extends LinkedHashMap<String, @Nullable Object> {
    private static final long serialVersionUID = 1;

    public static Document of(String name, @Nullable Object value) {
        return new Document().with(name, value);
    }

    public Document with(String name, @Nullable Object value) {
        put(name, value);
        return this;
    }

    public Document withAll(Map<String, ?> more) {
        putAll(more);
        return this;
    }
}
