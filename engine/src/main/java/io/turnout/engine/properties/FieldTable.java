package io.turnout.engine.properties;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.bytes.Slices;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A reusable view of an AMQP field table, such as an event's headers. Look-ups and loops make no garbage:
 *
 * <pre>{@code
 * long attempt = headers.getLong("attempt", 0);
 * for (Field header : headers) {
 *     System.out.println(header.name() + " is a " + header.type());
 * }
 * }</pre>
 *
 * <p>One thread uses a table. What it returns is read-only, and valid until the next {@link #wrap} or {@link #expire}.
 * Where a name is repeated, look-ups see its first entry.
 */
public final class FieldTable implements Iterable<Field> {
    /** How deep tables and arrays may nest, the outermost table included. */
    public static final int MAX_DEPTH = 64;

    final FieldList entries;
    private final Slice bytes;
    /** Whether this is part of an event, of properties or of another table. */
    private final boolean owned;

    /** Creates an empty table. */
    public FieldTable() {
        this(new FieldPool(), false);
    }

    FieldTable(FieldPool pool) {
        this(pool, true);
    }

    private FieldTable(FieldPool pool, boolean owned) {
        entries = new FieldList(pool, true);
        bytes = entries.bytes;
        this.owned = owned;
    }

    /** Returns a table of these entries, whose values may have the types that {@link #encode} lists. */
    public static FieldTable of(Map<String, ?> map) {
        return new FieldTable().wrap(Slice.of(encode(map)));
    }

    /**
     * Returns the encoded entries, without a length before them. Values may have the types that {@link Field#toObject}
     * returns, or be a {@code CharSequence}, {@code Slice} (a string), {@code Date}, {@code Iterable}, {@code Object[]}
     * or {@code FieldTable}.
     *
     * @throws IllegalArgumentException for a value of another type, or a name of more than 255 bytes
     */
    public static byte[] encode(Map<String, ?> map) {
        FieldWriter writer = new FieldWriter();
        FieldObjects.writeEntries(writer, map, 1);
        return writer.written().toArray();
    }

    /** Points this table at encoded entries, without a length before them. */
    public FieldTable wrap(Slice encoded) {
        checkNotOwned();
        point(encoded, 0, encoded.length());
        return this;
    }

    /** Makes this table, and all that it has returned, throw until the next {@link #wrap}. */
    public void expire() {
        checkNotOwned();
        invalidate();
    }

    void point(Slice source, int from, int length) {
        byte[] array = Slices.array(source); // first, since the source may be a slice that this table gave out
        int offset = Slices.offset(source) + from;
        invalidate();
        Slices.point(bytes, array, offset, length);
    }

    void invalidate() {
        entries.expire();
        entries.pool.recycle();
    }

    /**
     * Checks every entry, nested ones too. Without this, a fault shows only when a read reaches it.
     *
     * @throws MalformedPropertiesException if the bytes are no table, or nest deeper than {@link #MAX_DEPTH}
     */
    public FieldTable validate() {
        FieldLayout.validate(bytes, 0, bytes.length(), true, 1);
        return this;
    }

    /** Returns the encoded entries, without a length before them. */
    public Slice encoded() {
        return bytes;
    }

    public boolean isEmpty() {
        return bytes.length() == 0;
    }

    public boolean contains(CharSequence name) {
        return FieldLayout.find(bytes, name) != FieldLayout.ABSENT;
    }

    /** Returns the entry of this name, or null. */
    public @Nullable Field get(CharSequence name) {
        return fieldAt(FieldLayout.find(bytes, name));
    }

    /** Does what {@link #get(CharSequence)} does, for a name in UTF-8. */
    public @Nullable Field get(Slice name) {
        return fieldAt(FieldLayout.find(bytes, name));
    }

    public boolean getBoolean(CharSequence name, boolean ifAbsent) {
        Field field = get(name);
        return field == null ? ifAbsent : field.asBoolean();
    }

    public long getLong(CharSequence name, long ifAbsent) {
        Field field = get(name);
        return field == null ? ifAbsent : field.asLong();
    }

    public double getDouble(CharSequence name, double ifAbsent) {
        Field field = get(name);
        return field == null ? ifAbsent : field.asDouble();
    }

    /** Returns a string's or byte array's content, or null if absent. */
    public @Nullable Slice getSlice(CharSequence name) {
        Field field = get(name);
        return field == null ? null : field.asSlice();
    }

    /** Returns a copy of a string, or null if absent. */
    public @Nullable String getString(CharSequence name) {
        Slice text = getSlice(name);
        return text == null ? null : text.toString();
    }

    @Override
    public Iterator<Field> iterator() {
        return entries.iterator();
    }

    /** Returns a modifiable copy, in order, with values as {@link Field#toObject} gives them. */
    public Map<String, @Nullable Object> toMap() {
        return validate().copyOfEntries();
    }

    @Override
    public String toString() {
        return toMap().toString();
    }

    Map<String, @Nullable Object> copyOfEntries() {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (Field field : entries) {
            String name = field.name().toString();
            if (!map.containsKey(name)) {
                map.put(name, field.copyOfValue());
            }
        }
        return map;
    }

    private @Nullable Field fieldAt(int entry) {
        return entry == FieldLayout.ABSENT ? null : entries.fieldAt(entry, null);
    }

    private void checkNotOwned() {
        if (owned) {
            throw new UnsupportedOperationException(
                    "a table that is part of something else cannot be pointed elsewhere");
        }
    }
}
