package io.turnout.engine.properties;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.bytes.Slices;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** A table's entries or an array's elements, each of which gets a {@link Field} of its own when it is first read. */
final class FieldList implements Iterable<Field> {
    final Slice bytes = Slices.readOnly(new Slice());
    final FieldPool pool;
    private final boolean named;
    /** The fields read so far, linked in the order of their bytes. */
    private @Nullable Field first;

    FieldList(FieldPool pool, boolean named) {
        this.pool = pool;
        this.named = named;
    }

    void point(Slice source, int from, int length) {
        Slices.point(bytes, source, from, length);
    }

    void expire() {
        Slices.expire(bytes);
        first = null;
    }

    /**
     * Returns the field that starts here.
     *
     * @param earlier any field of this list that starts before it, to search on from
     */
    Field fieldAt(int start, @Nullable Field earlier) {
        Field before = earlier;
        Field after = earlier == null ? first : earlier.next;
        while (after != null && after.start() < start) {
            before = after;
            after = after.next;
        }
        if (after != null && after.start() == start) {
            return after;
        }
        boolean pooled = pool.hasField();
        Field field = pooled ? pool.takeField() : new Field(pool);
        field.point(bytes, start, named);
        field.next = after;
        if (pooled && before == null) {
            first = field;
        } else if (pooled && before != null) {
            before.next = field;
        }
        return field;
    }

    @Override
    public Iterator<Field> iterator() {
        return pool.takeIterator().start(this);
    }
}
