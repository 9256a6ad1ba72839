package io.turnout.management.jsonl;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.properties.FieldType;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The header types that JSON lacks. Such a value is an object with one field: {@code {"$short":7}}. */
enum Tag {
    BYTE("$byte", FieldType.BYTE),
    UNSIGNED_BYTE("$unsignedByte", FieldType.UNSIGNED_BYTE),
    SHORT("$short", FieldType.SHORT),
    UNSIGNED_SHORT("$unsignedShort", FieldType.UNSIGNED_SHORT),
    UNSIGNED_INT("$unsignedInt", FieldType.UNSIGNED_INT),
    LONG("$long", FieldType.LONG),
    FLOAT("$float", FieldType.FLOAT),
    DECIMAL("$decimal", FieldType.DECIMAL),
    TIMESTAMP("$timestamp", FieldType.TIMESTAMP),
    BYTES("$bytesBase64", FieldType.BYTES),
    STRING("$stringBase64", FieldType.STRING);

    private static final List<Tag> ALL = List.of(values());

    final String label;
    private final FieldType type;

    Tag(String label, FieldType type) {
        this.label = label;
        this.type = type;
    }

    static @Nullable Tag named(String name) {
        return name.startsWith("$")
                ? ALL.stream().filter(tag -> tag.label.equals(name)).findAny().orElse(null)
                : null;
    }

    static Tag of(FieldType type) {
        for (Tag tag : ALL) {
            if (tag.type == type) {
                return tag;
            }
        }
        throw new IllegalArgumentException(type + " needs no tag");
    }

    /** Reads the current value as an object that a field table encodes with this type. */
    Object read(JsonParser json) throws IOException {
        return switch (this) {
            case BYTE -> (byte) Values.integer(json, Byte.MIN_VALUE, Byte.MAX_VALUE);
            case SHORT -> (short) Values.integer(json, Short.MIN_VALUE, Short.MAX_VALUE);
            case LONG -> Values.integer(json, Long.MIN_VALUE, Long.MAX_VALUE);
            case UNSIGNED_BYTE -> encoded('B', 1, Values.integer(json, 0, 0xFF));
            case UNSIGNED_SHORT -> encoded('u', 2, Values.integer(json, 0, 0xFFFF));
            case UNSIGNED_INT -> encoded('i', 4, Values.integer(json, 0, 0xFFFF_FFFFL));
            case TIMESTAMP -> encoded('T', 8, Values.integer(json, Long.MIN_VALUE, Long.MAX_VALUE));
            case FLOAT -> finite(Float.valueOf(number(json)), json);
            case DECIMAL -> new BigDecimal(number(json));
            case BYTES -> Values.base64(json);
            case STRING -> Slice.of(Values.base64(json));
        };
    }

    static Number finite(Number number, JsonParser json) throws IOException {
        if (!Double.isFinite(number.doubleValue())) {
            throw new IllegalArgumentException(Values.quote(json.getText()) + " is too large");
        }
        return number;
    }

    private static String number(JsonParser json) throws IOException {
        if (!json.hasToken(JsonToken.VALUE_NUMBER_INT)) {
            Values.require(json, JsonToken.VALUE_NUMBER_FLOAT, "a number");
        }
        return json.getText();
    }

    /** No Java type stands for these, so each is given as the one, nameless entry of a table. */
    private static Field encoded(char amqpTag, int size, long value) {
        byte[] entry = new byte[2 + size];
        entry[1] = (byte) amqpTag;
        for (int i = 0; i < size; i++) {
            entry[entry.length - 1 - i] = (byte) (value >>> (Byte.SIZE * i));
        }
        return new FieldTable().wrap(Slice.of(entry)).iterator().next();
    }
}
