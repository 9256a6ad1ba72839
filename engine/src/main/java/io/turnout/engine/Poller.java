package io.turnout.engine;

/** A subscription whose events are taken by the user's own thread, one thread at a time. */
public interface Poller extends Subscription {
    /**
     * Gives the handler up to {@code limit} waiting events and returns how many, without waiting. What was published
     * before this poller or its engine closed can still be polled after it.
     */
    int poll(EventHandler handler, int limit);
}
