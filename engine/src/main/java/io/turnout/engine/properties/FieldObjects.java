package io.turnout.engine.properties;

import io.turnout.engine.Slice;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Encodes ordinary Java objects as field values. */
final class FieldObjects {
    static final String NAME = "a field's name";
    private static final int MAX_DECIMAL_SCALE = 255;

    private FieldObjects() {}

    static void writeEntries(FieldWriter out, Map<?, ?> map, int depth) {
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            if (!(entry.getKey() instanceof CharSequence name)) {
                throw new IllegalArgumentException(NAME + " must be text, not " + entry.getKey());
            }
            write(out.shortString(NAME, name), entry.getValue(), depth);
        }
    }

    /** Writes a value of a table or array that is itself at this depth. */
    static void write(FieldWriter out, @Nullable Object value, int depth) {
        if (depth > FieldTable.MAX_DEPTH) {
            throw FieldLayout.tooDeep();
        } else if (value == null) {
            out.tag(FieldType.VOID);
        } else if (value instanceof CharSequence text) {
            out.tag(FieldType.STRING).sized(text);
        } else if (value instanceof Slice text) {
            out.tag(FieldType.STRING).sized(text);
        } else if (value instanceof byte[] bytes) {
            out.tag(FieldType.BYTES).number(bytes.length, Integer.BYTES).raw(bytes, 0, bytes.length);
        } else if (value instanceof Boolean flag) {
            out.value(FieldType.BOOLEAN, flag ? 1 : 0);
        } else if (value instanceof Number number) {
            writeNumber(out, number);
        } else if (value instanceof Instant instant) {
            out.value(FieldType.TIMESTAMP, instant.getEpochSecond());
        } else if (value instanceof Date date) {
            write(out, date.toInstant(), depth);
        } else if (value instanceof Field field) {
            field.writeValueTo(out);
        } else if (value instanceof FieldTable table) {
            out.tag(FieldType.TABLE).sized(table.encoded());
        } else if (value instanceof Map<?, ?> map) {
            int start = out.tag(FieldType.TABLE).startSized();
            writeEntries(out, map, depth + 1);
            out.endSized(start);
        } else if (value instanceof Iterable<?> elements) {
            int start = out.tag(FieldType.ARRAY).startSized();
            for (Object element : elements) {
                write(out, element, depth + 1);
            }
            out.endSized(start);
        } else if (value instanceof Object[] elements) {
            write(out, Arrays.asList(elements), depth);
        } else {
            throw unsupported(value);
        }
    }

    private static void writeNumber(FieldWriter out, Number number) {
        if (number instanceof Integer) {
            out.value(FieldType.INT, number.longValue());
        } else if (number instanceof Long) {
            out.value(FieldType.LONG, number.longValue());
        } else if (number instanceof Short) {
            out.value(FieldType.SHORT, number.longValue());
        } else if (number instanceof Byte) {
            out.value(FieldType.BYTE, number.longValue());
        } else if (number instanceof Double) {
            out.value(FieldType.DOUBLE, Double.doubleToRawLongBits(number.doubleValue()));
        } else if (number instanceof Float) {
            out.value(FieldType.FLOAT, Float.floatToRawIntBits(number.floatValue()));
        } else if (number instanceof BigDecimal decimal) {
            writeDecimal(out, decimal);
        } else {
            throw unsupported(number);
        }
    }

    private static void writeDecimal(FieldWriter out, BigDecimal decimal) {
        BigDecimal plain = decimal.scale() < 0 && decimal.scale() > -10 ? decimal.setScale(0) : decimal;
        if (plain.scale() < 0
                || plain.scale() > MAX_DECIMAL_SCALE
                || plain.unscaledValue().bitLength() >= Integer.SIZE) {
            throw new IllegalArgumentException(
                    decimal + " does not fit a decimal field: 32 bits, and up to " + MAX_DECIMAL_SCALE + " places");
        }
        out.tag(FieldType.DECIMAL)
                .number(plain.scale(), 1)
                .number(plain.unscaledValue().intValue(), Integer.BYTES);
    }

    private static IllegalArgumentException unsupported(Object value) {
        return new IllegalArgumentException(
                "a field cannot hold a " + value.getClass().getName());
    }
}
