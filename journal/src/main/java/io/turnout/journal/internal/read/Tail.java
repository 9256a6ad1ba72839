package io.turnout.journal.internal.read;

import io.turnout.journal.internal.store.Gaps;

/** How a replay learns where a journal ends, and waits for more. Safe for any thread. */
public interface Tail {
    /** Returns a sequence that can be read up to, and that covers all that was published before this call. */
    long end() throws InterruptedException;

    /** Returns the last sequence that the journal accounts for. It may wait a moment for a writer to reach this one. */
    long lastSequence(long expected);

    Gaps gaps();

    /** Tells whether a named cursor stands at this sequence, which shows that all up to there was synced. */
    boolean hasCursorAt(long sequence);

    /** Returns a sequence up to which every recorded event can be read now. */
    long written();

    /**
     * Waits a short while for {@link #written} to pass this.
     *
     * @return false if it never will, as the journal is closed
     */
    boolean awaitAfter(long sequence) throws InterruptedException;
}
