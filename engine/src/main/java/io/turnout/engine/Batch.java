package io.turnout.engine;

/**
 * A publisher that holds this thread's events back until {@link #close}, and then sequences them in one step. It is a
 * way to be fast, not a transaction: a long batch goes in parts, and any other publish of this thread sends it.
 * So does a claim that needs the room, which may then wait as a publish does.
 */
public interface Batch extends Publisher, AutoCloseable {
    /** Sends what is held, and returns the last event's sequence, or {@link #DEFERRED} if there is none to give. */
    long flush();

    @Override
    default void close() {
        flush();
    }
}
