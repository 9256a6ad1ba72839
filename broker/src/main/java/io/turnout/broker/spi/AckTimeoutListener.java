package io.turnout.broker.spi;

/** Hears that the broker has closed a session, because a delivery stayed unsettled for too long. */
@FunctionalInterface
public interface AckTimeoutListener {
    /** The session's deliveries are already requeued. The cause is for the client. */
    void onAckTimeout(BrokerException cause);
}
