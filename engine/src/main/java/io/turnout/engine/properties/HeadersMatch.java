package io.turnout.engine.properties;

import io.turnout.engine.Slice;
import io.turnout.engine.internal.match.PaddedKey;
import java.util.Arrays;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * The test that a headers exchange makes for one binding, as RabbitMQ makes it. It is immutable, so threads may share
 * it, and matching makes no garbage.
 *
 * <p>The argument {@code x-match} is {@code all} (the default), {@code any}, {@code all-with-x} or {@code any-with-x};
 * the first two ignore arguments whose names start with {@code x-}. A null argument asks only that the header is
 * present. Numbers are compared by value, whatever their types, and a string equals a byte array of the same bytes.
 */
public final class HeadersMatch {
    private static final String MODE = "x-match";

    private final boolean any;
    private final Slice[] names;
    private final Slice[] values;

    private HeadersMatch(boolean any, String[] names, Map<String, ?> arguments) {
        this.any = any;
        this.names = Arrays.stream(names).map(Slice::of).toArray(Slice[]::new);
        this.values = new Slice[names.length];
        for (int index = 0; index < names.length; index++) {
            FieldWriter value = new FieldWriter();
            FieldObjects.write(value, arguments.get(names[index]), 1);
            values[index] = value.written();
        }
    }

    /**
     * Returns the test for a binding with these arguments.
     *
     * @throws IllegalArgumentException if {@code x-match} is none of its four values, or an argument cannot be encoded
     */
    public static HeadersMatch of(Map<String, ?> bindingArguments) {
        String mode = bindingArguments.containsKey(MODE) ? String.valueOf(bindingArguments.get(MODE)) : "all";
        boolean withX = switch (mode) {
            case "all", "any" -> false;
            case "all-with-x", "any-with-x" -> true;
            default ->
                throw new IllegalArgumentException(
                        "x-match is '" + mode + "', but must be all, any, all-with-x or any-with-x");
        };
        String[] names = bindingArguments.keySet().stream()
                .filter(name -> withX ? !name.equals(MODE) : !name.startsWith("x-"))
                .toArray(String[]::new);
        return new HeadersMatch(mode.startsWith("any"), names, bindingArguments);
    }

    /** Tells whether one condition that is met is enough. */
    public boolean needsOnlyOne() {
        return any;
    }

    /** Tells whether there are conditions, and each asks for a value and not for a header's presence alone. */
    public boolean asksForValues() {
        return values.length > 0
                && Arrays.stream(values).noneMatch(value -> FieldType.of(value.getByte(0)) == FieldType.VOID);
    }

    /** Returns a hash of each condition. Headers that meet a condition give its hash to {@link #forEachHash}. */
    public long[] conditionHashes() {
        long[] hashes = new long[names.length];
        for (int index = 0; index < names.length; index++) {
            long name = hash(0, names[index], 0, names[index].length());
            hashes[index] = hashWithValue(name, values[index], 0, values[index].length());
        }
        return hashes;
    }

    /** Gives the hashes of the conditions that these headers may meet: each name's with its value and, if asked, alone. */
    public static void forEachHash(FieldTable headers, boolean namesAlone, LongConsumer action) {
        Slice table = headers.encoded();
        for (int entry = 0, end; entry < table.length(); entry = end) {
            int value = FieldLayout.endOfName(table, entry, table.length());
            end = FieldLayout.endOfValue(table, value, table.length());
            long name = hash(0, table, entry + 1, value);
            if (namesAlone) {
                action.accept(name);
            }
            action.accept(hashWithValue(name, table, value, end));
        }
    }

    /** Tells whether an event with these headers passes. It disturbs no loop over them, nor a field that they gave. */
    public boolean matches(FieldTable headers) {
        Slice table = headers.encoded();
        for (int index = 0; index < names.length; index++) {
            int entry = FieldLayout.find(table, names[index]);
            boolean met = entry != FieldLayout.ABSENT
                    && meets(values[index], table, FieldLayout.endOfName(table, entry, table.length()));
            if (met == any) {
                return any;
            }
        }
        return !any;
    }

    private static boolean meets(Slice wanted, Slice table, int value) {
        FieldType wantedType = FieldType.of(wanted.getByte(0));
        FieldType type = FieldType.of(table.getByte(value));
        int end = FieldLayout.endOfValue(table, value, table.length());
        if (wantedType == FieldType.VOID) {
            return true;
        }
        if (isWhole(wantedType) && isWhole(type)) {
            return FieldLayout.integer(wanted, 0, wantedType) == FieldLayout.integer(table, value, type);
        }
        if ((isWhole(wantedType) || wantedType.isFloatingPoint()) && (isWhole(type) || type.isFloatingPoint())) {
            return FieldLayout.number(wanted, 0, wantedType) == FieldLayout.number(table, value, type);
        }
        return (wantedType == type || (wantedType.isStringOrBytes() && type.isStringOrBytes()))
                && FieldLayout.equal(wanted, 1, wanted.length(), table, value + 1, end);
    }

    private static long hashWithValue(long name, Slice bytes, int value, int end) {
        FieldType type = FieldType.of(bytes.getByte(value));
        if (type == FieldType.VOID) {
            return name;
        }
        if (isWhole(type) || type.isFloatingPoint()) {
            double number = FieldLayout.number(bytes, value, type) + 0.0; // which makes -0.0 into 0.0
            return PaddedKey.hash(~name ^ Double.doubleToLongBits(number));
        }
        return hash(name, bytes, value + 1, end);
    }

    private static long hash(long start, Slice bytes, int from, int to) {
        long hash = PaddedKey.hash(start + to - from);
        int at = from;
        for (; to - at >= Long.BYTES; at += Long.BYTES) {
            hash = PaddedKey.hash(hash ^ bytes.getLong(at));
        }
        long rest = 0;
        if (to - at >= Integer.BYTES) {
            rest = Integer.toUnsignedLong(bytes.getInt(at));
            at += Integer.BYTES;
        }
        for (; at < to; at++) {
            rest = rest << Byte.SIZE | Byte.toUnsignedLong(bytes.getByte(at));
        }
        return PaddedKey.hash(hash ^ rest);
    }

    private static boolean isWhole(FieldType type) {
        return type.isInteger() || type == FieldType.TIMESTAMP;
    }
}
