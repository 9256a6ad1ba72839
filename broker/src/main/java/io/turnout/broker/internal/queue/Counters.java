package io.turnout.broker.internal.queue;

/** What a broker has counted since it started, over all its queues and sessions. */
public final class Counters {
    public final Tally messages = new Tally();
    public long unroutable;
    public long refused;
    public long droppedDeadLetters;
}
