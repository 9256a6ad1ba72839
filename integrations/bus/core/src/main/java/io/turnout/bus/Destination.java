package io.turnout.bus;

/**
 * Where a message is sent, in AMQP's terms, which each plugin maps onto its own bus.
 *
 * @param exchange the empty name for a queue
 * @param key the routing key, or the queue's name
 */
public record Destination(String exchange, String key) {
    /** The exchange that carries topics. */
    public static final String TOPICS = "amq.topic";

    /** Returns a topic, whose every subscriber gets each message. */
    public static Destination topic(String key) {
        return new Destination(TOPICS, key);
    }

    /** Returns a queue, which gives each message to one subscriber. A message's reply address is a queue's name. */
    public static Destination queue(String name) {
        return new Destination("", name);
    }

    public boolean isQueue() {
        return exchange.isEmpty();
    }

    /** Tells whether this is a queue for replies, which nobody but its requester may create. */
    public boolean isReplyQueue() {
        return isQueue() && (key.startsWith(Source.REPLY_PREFIX) || key.startsWith("amq."));
    }

    @Override
    public String toString() {
        return isQueue() ? "queue " + key : key + " on " + exchange;
    }
}
