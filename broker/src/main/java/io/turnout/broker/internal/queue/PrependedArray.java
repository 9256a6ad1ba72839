package io.turnout.broker.internal.queue;

import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.FieldType;
import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** One value, then some elements of a header that may be an array. It is reused, and is good for one loop. */
@SuppressWarnings("IterableAndIterator") // a separate iterator would be garbage
final class PrependedArray implements Iterable<Object>, Iterator<Object> {
    static final int NONE = -1;

    private Iterator<Field> rest = Collections.emptyIterator();
    private @Nullable Object next;
    private boolean stringsOnly;
    private int skipped;
    private int index;

    Iterable<Object> allBut(int skippedIndex, Object first, @Nullable Field header) {
        return start(first, header, skippedIndex, false);
    }

    Iterable<Object> strings(Object first, @Nullable Field header) {
        return start(first, header, NONE, true);
    }

    @Override
    public Iterator<Object> iterator() {
        return this;
    }

    @Override
    public boolean hasNext() {
        while (next == null && rest.hasNext()) {
            Field element = rest.next();
            if (index++ != skipped && (!stringsOnly || element.type() == FieldType.STRING)) {
                next = element;
            }
        }
        return next != null;
    }

    @Override
    public Object next() {
        Object value = hasNext() ? next : null;
        if (value == null) {
            throw new NoSuchElementException();
        }
        next = null;
        return value;
    }

    private PrependedArray start(Object first, @Nullable Field header, int skippedIndex, boolean onlyStrings) {
        next = first;
        rest = header != null && header.type() == FieldType.ARRAY
                ? header.asArray().iterator()
                : Collections.emptyIterator();
        skipped = skippedIndex;
        stringsOnly = onlyStrings;
        index = 0;
        return this;
    }
}
