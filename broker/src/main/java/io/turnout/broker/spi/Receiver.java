package io.turnout.broker.spi;

/** A protocol's end of a consumer. Its methods only write frames: they must not call the session. */
public interface Receiver {
    void onDelivery(Delivery delivery);

    /** The broker ended this consumer, for instance because its queue was deleted. */
    void onCancelled();

    /** Returns the name under which this consumer is listed. */
    default String tag() {
        return "";
    }
}
