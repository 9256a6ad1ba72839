package io.turnout.bus;

import java.util.Map;
import java.util.UUID;

/**
 * What a subscription receives: the queue that it reads, and the binding, if any, that fills that queue.
 *
 * @param exchange the exchange to bind to, or the empty name for no binding
 * @param pattern the binding's pattern, in which {@code *} is one word and {@code #} any number
 * @param queue the queue's name, or the empty one to leave that to the bus
 * @param arguments the queue's arguments, such as {@code x-queue-type}
 */
public record Source(String exchange, String pattern, String queue, Kind kind, Map<String, String> arguments) {
    /** The argument that has a quorum queue drop a message which has come back to it more often. */
    public static final String DELIVERY_LIMIT = "x-delivery-limit";

    /** Asks for no {@link #DELIVERY_LIMIT} on a new queue, in whatever way the broker understands. */
    public static final String NO_LIMIT = "-1";

    /** The engine's own requesters name their queues so too. */
    static final String REPLY_PREFIX = "turnout.reply.";

    /** Who reads a queue, and how long it lasts. */
    public enum Kind {
        /** This subscription alone reads it, and it ends with the subscription or its connection. */
        PRIVATE,
        /** As {@link #PRIVATE}, and its name serves as a message's reply address. */
        REPLIES,
        /** It is durable, keeps messages while nobody reads it, and gives each to one of its subscribers. */
        SHARED
    }

    public Source {
        arguments = Map.copyOf(arguments);
        if (queue.isEmpty() && (exchange.isEmpty() || kind != Kind.PRIVATE)) {
            throw new IllegalArgumentException("this queue needs a name");
        }
    }

    /** Returns the topics that fit a pattern. */
    public static Source topic(String pattern) {
        return exchange(Destination.TOPICS, pattern);
    }

    /** Returns an exchange's messages that fit a pattern. */
    public static Source exchange(String exchange, String pattern) {
        return new Source(exchange, pattern, "", Kind.PRIVATE, Map.of());
    }

    /** Returns a shared queue, which is created if there is none. */
    public static Source queue(String name) {
        return new Source("", "", name, Kind.SHARED, Map.of());
    }

    /** Returns a new private queue. Send its {@link #queue} name as the reply address of a request. */
    public static Source replies() {
        return new Source("", "", REPLY_PREFIX + UUID.randomUUID(), Kind.REPLIES, Map.of());
    }

    /** Names the private queue, so that a second subscription by that name is refused. */
    public Source exclusive(String name) {
        return new Source(exchange, pattern, name, Kind.PRIVATE, arguments);
    }

    /** Collects these messages in a shared queue, so that none is missed while the subscriber is away. */
    public Source durable(String name) {
        return new Source(exchange, pattern, name, Kind.SHARED, arguments);
    }

    public Source withArguments(Map<String, String> queueArguments) {
        return new Source(exchange, pattern, queue, kind, queueArguments);
    }

    /** Tells whether a binding fills the queue. */
    public boolean isBound() {
        return !exchange.isEmpty();
    }

    @Override
    public String toString() {
        return isBound() ? pattern + " on " + exchange : "queue " + queue;
    }
}
