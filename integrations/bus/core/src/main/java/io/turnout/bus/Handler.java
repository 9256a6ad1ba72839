package io.turnout.bus;

/** Takes one subscription's messages, one at a time and in order. It may block, send, subscribe and close. */
@FunctionalInterface
public interface Handler<M> {
    /** Handles a message. If this throws, the error handler hears of it and the message counts as handled. */
    void onMessage(M message) throws Exception;

    /**
     * Runs after each batch, before the bus hears that its messages are handled. If this throws, the bus does not
     * hear it: the connection starts afresh, and a shared queue delivers them again.
     */
    default void beforeAcknowledging() throws Exception {}
}
