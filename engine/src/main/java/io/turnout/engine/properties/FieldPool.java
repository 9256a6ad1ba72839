package io.turnout.engine.properties;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fields and iterators of one table and of all that is nested in it. Each is handed out once, until the table shows
 * other bytes. Past the limits they are garbage, so that one huge table does not tie up memory.
 */
final class FieldPool {
    private static final int MOST_FIELDS = 1024;
    private static final int MOST_ITERATORS = 256;

    private final List<Field> fields = new ArrayList<>();
    private final List<FieldIterator> iterators = new ArrayList<>();
    /** Serves a table that is looped over without end. */
    private @Nullable ArrayDeque<FieldIterator> finished;

    private int fieldsInUse;
    private int iteratorsInUse;

    boolean hasField() {
        return fieldsInUse < MOST_FIELDS;
    }

    Field takeField() {
        if (fieldsInUse == fields.size()) {
            fields.add(new Field(this));
        }
        return fields.get(fieldsInUse++);
    }

    FieldIterator takeIterator() {
        if (iteratorsInUse == MOST_ITERATORS) {
            return finished == null || finished.isEmpty() ? new FieldIterator() : finished.remove();
        }
        if (iteratorsInUse == iterators.size()) {
            iterators.add(new FieldIterator());
        }
        return iterators.get(iteratorsInUse++);
    }

    void noteFinished(FieldIterator iterator) {
        if (iteratorsInUse == MOST_ITERATORS) {
            if (finished == null) {
                finished = new ArrayDeque<>();
            }
            if (finished.size() < FieldTable.MAX_DEPTH) {
                finished.add(iterator);
            }
        }
    }

    /** Expires all that was handed out, and takes it back. */
    void recycle() {
        while (fieldsInUse > 0) {
            fields.get(--fieldsInUse).expire();
        }
        if (iteratorsInUse == MOST_ITERATORS && finished != null) {
            finished.clear();
        }
        while (iteratorsInUse > 0) {
            iterators.get(--iteratorsInUse).expire();
        }
    }
}
