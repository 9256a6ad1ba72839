package io.turnout.engine.properties;

import io.turnout.engine.Slice;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** Steps one reused {@link Field} over a table's entries or an array's elements. */
final class FieldIterator implements Iterator<Field> {
    private final Slice source;
    private final boolean named;
    private final Field field;
    private int next;

    FieldIterator(Slice source, boolean named) {
        this.source = source;
        this.named = named;
        this.field = new Field(source);
    }

    FieldIterator rewind() {
        next = 0;
        return this;
    }

    void expire() {
        field.expire();
    }

    @Override
    public boolean hasNext() {
        return next < source.length();
    }

    @Override
    public Field next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        next = field.moveTo(next, named);
        return field;
    }
}
