package io.turnout.engine;

/**
 * Room for a body that one thread writes in place. It holds no slot of the ring, so a slow or abandoned claim delays
 * nobody. The thread's next publish or claim cancels it, and any use of it then throws.
 */
public interface Claim {
    /** Returns the bytes to fill with the {@code put} methods. They start as zeros, and have no {@link Slice#array}. */
    Slice body();

    /** Publishes the event, as {@link Publisher} describes. */
    long commit();

    /** Publishes the event if the ring has room now. Otherwise returns false, and may be called again. */
    boolean tryCommit();
}
