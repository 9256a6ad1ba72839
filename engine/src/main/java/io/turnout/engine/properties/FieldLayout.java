package io.turnout.engine.properties;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.bytes.Slices;
import io.turnout.engine.spi.bytes.Utf8;
import java.util.Arrays;

/**
 * Finds the way through encoded fields, without state. A table is a run of entries, each a name (a length byte and
 * its text) and a value; an array is a run of values. A value is a type tag and its content, and is addressed by the
 * index of its tag.
 */
final class FieldLayout {
    static final int ABSENT = -1;

    /** From a tag to content that starts with its length. */
    static final int SIZED_CONTENT = 1 + Integer.BYTES;

    /** Most names and values are this short, and a loop compares them sooner than the library's method starts. */
    private static final int SHORT_BYTES = 16;

    private FieldLayout() {}

    static int endOfName(Slice bytes, int entry, int limit) {
        return within(entry + 1L + (bytes.getByte(entry) & 0xFF), limit - 1);
    }

    static int endOfValue(Slice bytes, int value, int limit) {
        int size = FieldType.of(bytes.getByte(value)).size;
        if (size >= 0) {
            return within(value + 1L + size, limit);
        }
        int content = within((long) value + SIZED_CONTENT, limit);
        return within(content + Integer.toUnsignedLong(bytes.getInt(value + 1)), limit);
    }

    /** Returns the first entry that has this name. */
    static int find(Slice table, CharSequence name) {
        int limit = table.length();
        for (int entry = 0; entry < limit; ) {
            int value = endOfName(table, entry, limit);
            if (Utf8.matches(name, Slices.array(table), Slices.offset(table) + entry + 1, value - entry - 1)) {
                return entry;
            }
            entry = endOfValue(table, value, limit);
        }
        return ABSENT;
    }

    static int find(Slice table, Slice name) {
        int limit = table.length();
        for (int entry = 0; entry < limit; ) {
            int value = endOfName(table, entry, limit);
            if (equal(table, entry + 1, value, name, 0, name.length())) {
                return entry;
            }
            entry = endOfValue(table, value, limit);
        }
        return ABSENT;
    }

    static boolean equal(Slice a, int aFrom, int aTo, Slice b, int bFrom, int bTo) {
        int length = aTo - aFrom;
        if (length != bTo - bFrom) {
            return false;
        }
        byte[] first = Slices.array(a);
        byte[] second = Slices.array(b);
        int i = Slices.offset(a) + aFrom;
        int j = Slices.offset(b) + bFrom;
        if (length > SHORT_BYTES) {
            return Arrays.equals(first, i, i + length, second, j, j + length);
        }
        for (int end = i + length; i < end; i++, j++) {
            if (first[i] != second[j]) {
                return false;
            }
        }
        return true;
    }

    /** Reads a whole number or a timestamp. */
    static long integer(Slice bytes, int value, FieldType type) {
        int content = value + 1;
        return switch (type) {
            case BYTE -> bytes.getByte(content);
            case UNSIGNED_BYTE -> Byte.toUnsignedLong(bytes.getByte(content));
            case SHORT -> bytes.getShort(content);
            case UNSIGNED_SHORT -> Short.toUnsignedLong(bytes.getShort(content));
            case INT -> bytes.getInt(content);
            case UNSIGNED_INT -> Integer.toUnsignedLong(bytes.getInt(content));
            case LONG, TIMESTAMP -> bytes.getLong(content);
            default -> throw wrongType(type, "a whole number");
        };
    }

    static double number(Slice bytes, int value, FieldType type) {
        return switch (type) {
            case FLOAT -> Float.intBitsToFloat(bytes.getInt(value + 1));
            case DOUBLE -> bytes.getDouble(value + 1);
            case DECIMAL -> bytes.getInt(value + 2) / Math.pow(10, bytes.getByte(value + 1) & 0xFF);
            default -> (double) integer(bytes, value, type);
        };
    }

    static void validate(Slice bytes, int from, int limit, boolean named, int depth) {
        if (depth > FieldTable.MAX_DEPTH) {
            throw tooDeep();
        }
        for (int at = from; at < limit; ) {
            int value = named ? endOfName(bytes, at, limit) : at;
            at = endOfValue(bytes, value, limit);
            byte tag = bytes.getByte(value);
            if (tag == FieldType.TABLE.tag || tag == FieldType.ARRAY.tag) {
                validate(bytes, value + SIZED_CONTENT, at, tag == FieldType.TABLE.tag, depth + 1);
            }
        }
    }

    static MalformedPropertiesException tooDeep() {
        return new MalformedPropertiesException(
                "tables and arrays are nested more than " + FieldTable.MAX_DEPTH + " deep");
    }

    static IllegalStateException wrongType(FieldType type, String wanted) {
        return new IllegalStateException("the field is of type " + type + ", not " + wanted);
    }

    private static int within(long end, int limit) {
        if (end > limit) {
            throw new MalformedPropertiesException("a field runs past the end of its table or array");
        }
        return (int) end;
    }
}
