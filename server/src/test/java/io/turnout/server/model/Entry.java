package io.turnout.server.model;

import java.util.Comparator;

/** A message's stay in one queue. */
final class Entry {
    static final Comparator<Entry> DELIVERY_ORDER =
            Comparator.comparingInt((Entry entry) -> -entry.priority).thenComparingLong(entry -> entry.position);

    final Message message;
    /** A pattern for the queue and reason of the death that brought it here, or nothing. */
    final String origin;

    final int priority;
    final long position;
    final int expiryDay;
    final boolean outlastsRestart;
    boolean redelivered;
    int returns;
    String death = "";

    Entry(Message message, String origin, int priority, long position, int expiryDay, boolean outlastsRestart) {
        this.message = message;
        this.origin = origin;
        this.priority = priority;
        this.position = position;
        this.expiryDay = expiryDay;
        this.outlastsRestart = outlastsRestart;
    }
}
