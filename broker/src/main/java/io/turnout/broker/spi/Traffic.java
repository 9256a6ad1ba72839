package io.turnout.broker.spi;

import io.turnout.engine.Slice;

/**
 * Publishing and settling, which a {@link Session} does at once and a {@link Transaction} at its commit. Nothing here
 * allocates. Every method may throw {@link BrokerException}.
 */
public interface Traffic {
    /** A flag for {@link #claim}: return the message if it has nowhere to go. */
    int MANDATORY = 1;

    /** A flag for {@link #claim}: the message takes the session's next confirm number. A transaction ignores it. */
    int CONFIRM = 2;

    /**
     * Starts a publish and returns the place for its body. Fill that and call {@link #publish} straight away, in the
     * same turn of the event loop, so gather a body that comes in pieces first. The arguments must stay unchanged
     * until then.
     *
     * @param properties well-formed AMQP property flags and property list, or no bytes
     */
    Slice claim(Slice exchange, Slice key, Slice properties, int bodyLength, int flags);

    /** Completes the publish that {@link #claim} started. */
    void publish();

    void ack(long tag, Span span);

    /** Puts deliveries back where they were in their queues, or else dead-letters them. */
    void reject(long tag, Span span, boolean requeue);
}
