package io.turnout.engine.properties;

import io.turnout.engine.Slice;
import java.util.Arrays;
import java.util.Map;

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

    private static boolean isWhole(FieldType type) {
        return type.isInteger() || type == FieldType.TIMESTAMP;
    }
}
