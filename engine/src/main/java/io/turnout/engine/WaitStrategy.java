package io.turnout.engine;

/** What the engine's threads do when they have no events: each trades processor time for latency. */
public enum WaitStrategy {
    /** Spins, and so takes a whole core for each thread. */
    BUSY_SPIN,
    /** Spins briefly, then offers the core to other threads, but never sleeps. */
    YIELDING,
    /** Spins for 30 microseconds, then sleeps until a publisher wakes it. The default. */
    SPIN_THEN_SLEEP,
    /** Sleeps at once. */
    SLEEPING
}
