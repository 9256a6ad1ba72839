package io.turnout.engine.spi;

/** The replays that handle an engine's events from its journal, and that closing waits for. Safe for any thread. */
public interface Followers {
    /** Tells whether each is done with the events up to this sequence, or is not to be waited for any longer. */
    boolean haveHandled(long sequence);

    /**
     * Ends those that advance a cursor, since what they publish from here on would not be kept.
     *
     * @param dueSequence one that has not got this far fails
     * @param timeoutNanos how long to wait for running calls, after which their cursors stay where they are
     */
    void endCursorReplays(long dueSequence, long timeoutNanos);
}
