package io.turnout.journal.spi;

import io.turnout.engine.spi.EventView;
import org.jspecify.annotations.Nullable;

/**
 * Reads written events for one thread. It never waits for the writer, and allocates only when it changes files.
 * Sequences rise but may have gaps. Reads throw {@code HistoryGoneException} and {@code JournalDamagedException}.
 */
public interface EventCursor extends AutoCloseable {
    /** Stands before the first event with at least this sequence. A short step forward costs next to nothing. */
    void seek(long sequence);

    /** Stands before the first kept event whose own time is at least this, or else at the end. */
    void seekTime(long timeNanos);

    /** Returns the next event, valid until this cursor is next used, or null if no more is written yet. */
    @Nullable
    EventView next();

    /** Returns the event of exactly this sequence, or null if it is not written yet or was never recorded. */
    @Nullable
    EventView read(long sequence);

    @Override
    void close();
}
