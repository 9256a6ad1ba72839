package io.turnout.engine;

/** A standing interest in events. Any thread may read its counters, which take no lock. */
public interface Subscription extends AutoCloseable {
    String name();

    /** Returns how many events the handler has been given. */
    long delivered();

    /** Returns how many times the handler has thrown. */
    long failed();

    /** Returns how many events the {@link Overflow} policy has dropped; in a group, from the whole group. */
    long dropped();

    /** Returns how many events wait in this subscription's own ring, or its group's; 0 on a shared lane. */
    int backlog();

    /**
     * Ends the subscription, leaving the events that it has not yet been given. When this returns, the handler is not
     * running and will not run again. Called from a handler, it stops further calls without waiting.
     */
    @Override
    void close();
}
