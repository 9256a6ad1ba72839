package io.turnout.journal.spi;

import io.turnout.engine.Slice;
import org.jspecify.annotations.Nullable;

/** Reads written records back by ticket, on the terms of {@link EventCursor}. */
public interface RecordCursor extends AutoCloseable {
    /** Returns a record's payload, valid until this cursor is next used, or null if it is not written yet. */
    @Nullable
    Slice read(long ticket);

    @Override
    void close();
}
