package io.turnout.engine;

/** What happens to an isolated subscription's events when it falls behind. Every dropped event is counted. */
public enum Overflow {
    /** Loses nothing: once its own ring and then the engine's are full, publishers wait. The default. */
    BLOCK,
    /** Drops the event that finds its ring full. */
    DROP_NEWEST,
    /** Drops the event that has waited longest. */
    DROP_OLDEST,
    /**
     * Drops a waiting event when a newer one has the same key. The handler takes what waits in rounds, and an event
     * whose round has begun stays, so a busy key cannot starve. With more keys than capacity, the oldest event goes.
     */
    KEEP_LATEST_PER_KEY
}
