package io.turnout.engine.properties;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.Slice;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A reusable view of one entry of a {@link FieldTable}, or one element of an array. It moves on with the next look-up
 * or step that returned it. The {@code as} methods make no garbage, and throw {@link IllegalStateException} for a value
 * of another type.
 */
public final class Field {
    private final Slice source;
    private final Slice name = new Slice();
    private final Slice content = new Slice();
    private @Nullable FieldTable table;
    private @Nullable Elements elements;
    private int start;
    private int value;
    private int end;

    Field(Slice source) {
        this.source = source;
    }

    /** Points at the entry or element that starts here, and returns where it ends. */
    int moveTo(int start, boolean named) {
        int limit = source.length();
        this.start = start;
        value = named ? FieldLayout.endOfName(source, start, limit) : start;
        end = FieldLayout.endOfValue(source, value, limit);
        return end;
    }

    void expire() {
        name.expire();
        content.expire();
        if (table != null) {
            table.expire();
        }
        if (elements != null) {
            elements.iterator.expire();
        }
    }

    /** Returns the name, which is empty for an array's element. */
    public Slice name() {
        return view(name, Math.min(start + 1, value), value);
    }

    public FieldType type() {
        return FieldType.of(source.getByte(value));
    }

    public boolean asBoolean() {
        require(FieldType.BOOLEAN);
        return source.getByte(value + 1) != 0;
    }

    /** Returns a whole number of any width, or a timestamp's seconds since 1970. */
    public long asLong() {
        return FieldLayout.integer(source, value, type());
    }

    /** Returns a number of any type. */
    public double asDouble() {
        return FieldLayout.number(source, value, type());
    }

    /** Returns the content of a string or a byte array. */
    public Slice asSlice() {
        if (!type().isStringOrBytes()) {
            throw FieldLayout.wrongType(type(), "a string or bytes");
        }
        return sizedContent();
    }

    public FieldTable asTable() {
        require(FieldType.TABLE);
        if (table == null) {
            table = new FieldTable();
        }
        return table.wrap(sizedContent());
    }

    /** Returns the elements of an array, for one loop at a time. */
    public Iterable<Field> asArray() {
        require(FieldType.ARRAY);
        if (elements == null) {
            elements = new Elements(new FieldIterator(content, false));
        }
        sizedContent();
        return elements;
    }

    /**
     * Returns a copy of the value as a {@code Boolean}, {@code Byte}, {@code Short}, {@code Integer}, {@code Long},
     * {@code Float}, {@code Double}, {@code BigDecimal}, {@code Instant}, {@code String}, {@code byte[]}, {@code List},
     * {@code Map} or null. So that nothing is lost, an unsigned number takes the next wider type, a string that is not
     * UTF-8 becomes a {@code byte[]}, and a timestamp beyond the range of {@code Instant} a {@code Long}.
     */
    public @Nullable Object toObject() {
        FieldLayout.validate(source, value, end, false, 0);
        return copyOfValue();
    }

    @Override
    public String toString() {
        return name() + "=" + toObject();
    }

    @Nullable
    Object copyOfValue() {
        return switch (type()) {
            case BOOLEAN -> asBoolean();
            case BYTE -> (byte) asLong();
            case UNSIGNED_BYTE, SHORT -> (short) asLong();
            case UNSIGNED_SHORT, INT -> (int) asLong();
            case UNSIGNED_INT, LONG -> asLong();
            case FLOAT -> (float) asDouble();
            case DOUBLE -> asDouble();
            case DECIMAL -> BigDecimal.valueOf(source.getInt(value + 2), source.getByte(value + 1) & 0xFF);
            case TIMESTAMP -> instantOrSeconds(asLong());
            case STRING -> textOrBytes(asSlice().toArray());
            case BYTES -> asSlice().toArray();
            case ARRAY -> copyOfArray();
            case TABLE -> asTable().copyOfEntries();
            case VOID -> null;
        };
    }

    void writeValueTo(FieldWriter writer) {
        writer.raw(source.array(), source.offset() + value, end - value);
    }

    private List<@Nullable Object> copyOfArray() {
        List<@Nullable Object> list = new ArrayList<>();
        for (Field element : asArray()) {
            list.add(element.copyOfValue());
        }
        return list;
    }

    private static Object instantOrSeconds(long seconds) {
        boolean inRange = seconds >= Instant.MIN.getEpochSecond() && seconds <= Instant.MAX.getEpochSecond();
        return inRange ? Instant.ofEpochSecond(seconds) : Long.valueOf(seconds);
    }

    private static Object textOrBytes(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        return Arrays.equals(text.getBytes(UTF_8), bytes) ? text : bytes;
    }

    private Slice sizedContent() {
        return view(content, value + FieldLayout.SIZED_CONTENT, end);
    }

    private Slice view(Slice view, int from, int to) {
        return view.wrap(source.array(), source.offset() + from, to - from);
    }

    private void require(FieldType wanted) {
        if (type() != wanted) {
            throw FieldLayout.wrongType(type(), wanted.toString());
        }
    }

    private record Elements(FieldIterator iterator) implements Iterable<Field> {
        @Override
        public FieldIterator iterator() {
            return iterator.rewind();
        }
    }
}
