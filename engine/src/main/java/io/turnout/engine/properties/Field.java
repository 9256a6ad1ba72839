package io.turnout.engine.properties;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.bytes.Slices;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A view of one entry of a {@link FieldTable}, or one element of an array, valid as long as the table is. The
 * {@code as} methods make no garbage, and throw {@link IllegalStateException} for a value
 * of another type.
 */
public final class Field {
    /** The next field of its {@link FieldList} that has been read. */
    @Nullable
    Field next;

    private final FieldPool pool;
    /** The bytes of the whole table or array. */
    private final Slice source = Slices.readOnly(new Slice());

    private final Slice name = Slices.readOnly(new Slice());
    private final Slice content = Slices.readOnly(new Slice());
    private @Nullable FieldTable table;
    private @Nullable FieldList elements;
    private int start;
    private int value;
    private int end;

    Field(FieldPool pool) {
        this.pool = pool;
    }

    /** Points at the entry or element that starts here. */
    void point(Slice list, int start, boolean named) {
        int limit = Slices.point(source, list).length();
        this.start = start;
        value = named ? FieldLayout.endOfName(source, start, limit) : start;
        end = FieldLayout.endOfValue(source, value, limit);
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    void expire() {
        next = null;
        Slices.expire(source);
        Slices.expire(name);
        Slices.expire(content);
        if (table != null) {
            table.entries.expire();
        }
        if (elements != null) {
            elements.expire();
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
            table = new FieldTable(pool);
        }
        open(table.entries);
        return table;
    }

    /** Returns the elements of an array. */
    public Iterable<Field> asArray() {
        require(FieldType.ARRAY);
        if (elements == null) {
            elements = new FieldList(pool, false);
        }
        open(elements);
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
        writer.raw(source, value, end);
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
        Objects.checkFromToIndex(from, to, source.length());
        return Slices.point(view, source, from, to - from);
    }

    private void open(FieldList nested) {
        nested.point(sizedContent(), 0, content.length());
    }

    private void require(FieldType wanted) {
        if (type() != wanted) {
            throw FieldLayout.wrongType(type(), wanted.toString());
        }
    }
}
