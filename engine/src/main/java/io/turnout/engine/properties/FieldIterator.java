package io.turnout.engine.properties;

import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** One loop over a {@link FieldList}. */
final class FieldIterator implements Iterator<Field> {
    private @Nullable FieldList list;
    private @Nullable Field last;
    private int next;
    private boolean finished;

    FieldIterator start(FieldList fields) {
        list = fields;
        last = null;
        next = 0;
        finished = false;
        return this;
    }

    void expire() {
        list = null;
        last = null;
    }

    @Override
    public boolean hasNext() {
        FieldList fields = list();
        if (!finished && next >= fields.bytes.length()) {
            finished = true;
            fields.pool.noteFinished(this);
        }
        return !finished;
    }

    @Override
    public Field next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        Field field = list().fieldAt(next, last);
        last = field;
        next = field.end();
        return field;
    }

    private FieldList list() {
        if (list == null) {
            throw new IllegalStateException("these fields are no longer valid; copy what you want to keep");
        }
        return list;
    }
}
