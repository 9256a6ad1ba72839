package io.turnout.broker.spi;

/** A running subscription to a queue, or to several. */
public interface Consumer {
    /** Stops deliveries. Those already made can still be settled. Cancelling again does nothing. */
    void cancel();
}
