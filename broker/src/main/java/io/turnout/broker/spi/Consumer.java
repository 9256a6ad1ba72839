package io.turnout.broker.spi;

/** A running subscription to a queue, or to several. */
public interface Consumer {
    /** Stops deliveries. Those already made can still be settled. Cancelling again does nothing. */
    void cancel();

    /** Changes the most unsettled deliveries that this consumer may have. 0 is no limit. */
    void setPrefetch(int count);
}
