package io.turnout.journal;

/** A place in a journal that survives a restart. Retention keeps every event after it. Safe for any thread. */
public interface NamedCursor {
    String name();

    /** Returns the sequence of the last event that is done with. */
    long position();

    /**
     * Marks all up to this sequence as done with. It does not wait: the position is stored after those events are
     * synced, so a crash may bring back the last few, and never skips one.
     *
     * @throws IllegalArgumentException if the sequence has not been given out, or lies in a tail that a crash dropped
     */
    void advanceTo(long sequence);

    /** Forgets this cursor, and so releases its events to retention. */
    void delete();
}
