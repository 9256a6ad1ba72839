package io.turnout.broker.internal.queue;

/** The only client that may use an exclusive queue. */
public interface QueueOwner {
    /** Returns the connection's name. */
    String name();

    void onDeleted(Queue queue);
}
