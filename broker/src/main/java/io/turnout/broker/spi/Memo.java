package io.turnout.broker.spi;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.ElasticBytes;
import org.jspecify.annotations.Nullable;

/** What a protocol made of a message for one consumer, kept for the others that get it straight after. */
public final class Memo {
    private static final int NO_FORM = -1;

    private final ElasticBytes memory = new ElasticBytes(0);
    private final Slice bytes = new Slice();
    private int form = NO_FORM;

    /** Returns what was kept in this form, a number from 0 that must stand for all else that the bytes depend on. */
    public @Nullable Slice find(int wanted) {
        return form == wanted ? bytes : null;
    }

    public void keep(int madeIn, Slice made) {
        made.copyTo(bytes.wrap(memory.take(made.length()), 0, made.length()).array(), 0);
        form = madeIn;
    }

    /** Starts on another message. */
    public Memo clear() {
        form = NO_FORM;
        return this;
    }
}
