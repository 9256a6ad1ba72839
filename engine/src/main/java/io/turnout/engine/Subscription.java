package io.turnout.engine;

/** A standing interest in events. Any thread may read its counters, which take no lock. */
public interface Subscription extends AutoCloseable {
    String name();

    /** Returns how many events the handler has been given. */
    long delivered();

    /** Returns how many times the handler has thrown. */
    long failed();

    /** Returns how many events were dropped by the {@link Overflow} policy or discarded; in a group, by the whole group. */
    long dropped();

    /** Returns how many events wait in this subscription's own ring, or its group's; 0 on a shared lane. */
    int backlog();

    /**
     * Takes no new events, and waits until the handler has been given all that were published before. When this
     * returns, the handler is not running and will not run again. A member that leaves a group hands its events to the
     * rest, and a {@link Poller} keeps its own to be polled.
     *
     * <p>Called from another handler it does not wait, nor after an interrupt comes, nor for a journal's full or failed
     * disk, nor more than ten seconds for a server that has stopped the ring: the events are delivered all the same. A
     * handler that closes its own subscription means to stop, so that is a {@link #discard}.
     */
    @Override
    void close();

    /**
     * Ends the subscription at once, and counts the events that it had yet to be given as {@link #dropped}, unless the
     * rest of its group takes them. It waits only for a call that is running, on the same terms as {@link #close}.
     */
    void discard();
}
