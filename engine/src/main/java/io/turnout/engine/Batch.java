package io.turnout.engine;

/**
 * A publisher that holds this thread's events back until {@link #flush} or {@link #close}, and then sequences them in one
 * step, with no other thread's event among them. A thread's events keep their order, so any other publish of this
 * thread flushes it too.
 *
 * <p>It holds as many events as the ring, and as many bytes as the larger of the ring and the spill. The publish that goes
 * beyond either throws {@link IllegalStateException}, and discards all that was held. {@code tryPublish} and
 * {@code tryCommit} add an event only if the ring has room for the whole batch now.
 *
 * <p>Events stay with the thread that added them, which must flush them. {@link #close} throws
 * {@link IllegalStateException} if it finds that another thread still holds some.
 *
 * <p>An open batch is also sent when its thread has ended, drains the engine, syncs its journal, or closes the engine or
 * one of its subscriptions, journals, followers or servers.
 */
public interface Batch extends Publisher, AutoCloseable {
    /** Sends what is held, and returns the last event's sequence, or {@link #DEFERRED} if there is none to give. */
    long flush();

    @Override
    default void close() {
        flush();
    }
}
