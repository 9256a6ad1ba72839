package io.turnout.transport.stomp;

import io.turnout.broker.spi.Topology;
import io.turnout.broker.spi.Traffic;
import io.turnout.codec.stomp.HeaderReader;
import io.turnout.codec.stomp.StompException;
import io.turnout.codec.stomp.StompFrame;
import io.turnout.codec.stomp.StompHeader;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.properties.Property;

/** Carries out SEND. */
final class Sender {
    private static final Slice REPLY_TO = Slice.of(StompHeader.REPLY_TO.toString());
    private static final Slice[] SCHEDULING = {
        Slice.of("AMQ_SCHEDULED_DELAY"),
        Slice.of("AMQ_SCHEDULED_PERIOD"),
        Slice.of("AMQ_SCHEDULED_CRON"),
        Slice.of("AMQ_SCHEDULED_REPEAT")
    };

    /** Ten years, the longest time to live that a queue takes. An expiry beyond it is a client's way to say never. */
    private static final long NEVER_MILLIS = 315_360_000_000L;

    private static final Slice END_OF_TIME = Slice.of(Long.toString(Long.MAX_VALUE));

    private final Topology topology;
    private final Subscriptions subscriptions;
    private final HeaderReader headers = new HeaderReader();
    private final Destination destination = new Destination();
    private final Slice value = new Slice();
    private final StringBuilder digits = new StringBuilder();

    Sender(Topology topology, Subscriptions subscriptions) {
        this.topology = topology;
        this.subscriptions = subscriptions;
    }

    /** Publishes the frame to each destination that it lists, and returns how many publishes that took. */
    int send(StompFrame frame, Traffic traffic, int flags) {
        PropertiesBuilder builder = headers.read(frame);
        if (builder.has(Property.HEADERS)) {
            refuseScheduling(builder);
            if (frame.has(StompHeader.USER_ID) && !builder.has(Property.USER_ID)) {
                throw new StompException("the header 'user-id' is too long to be this connection's user");
            }
        }
        if (builder.has(Property.REPLY_TO)) {
            translateReplyTo(frame.value(StompHeader.REPLY_TO, value), builder);
        }
        destination.parse(frame.value(StompHeader.DESTINATION, value));
        if (frame.has(StompHeader.EXPIRES) && !translateExpires(frame, builder)) {
            return 0;
        }
        Slice properties = builder.encoded();
        int published = 0;
        for (; destination.next(); published++) {
            Slice key = prepare(frame);
            Slice body = traffic.claim(destination.exchange(), key, properties, frame.bodyLength(), flags);
            frame.copyBodyTo(body.array(), body.offset());
            traffic.publish();
        }
        return published;
    }

    /** Makes sure of the current destination's queue, and returns the key that reaches it. */
    private Slice prepare(StompFrame frame) {
        Slice name = destination.name();
        switch (destination.kind()) {
            case QUEUE -> {
                if (!topology.hasRecipient(name)) {
                    QueueHeaders.declareQueue(topology, Destination.decode(name), new Headers(frame));
                }
            }
            case EXISTING_QUEUE -> {
                if (!topology.hasRecipient(name)) {
                    topology.checkQueue(Destination.decode(name));
                }
            }
            case TEMPORARY -> {
                return subscriptions.replyQueue(destination.text());
            }
            case TOPIC, EXCHANGE, REPLY -> {}
        }
        return name;
    }

    /** Leaves a queue's bare name in the property, which is what an AMQP or in-process responder needs. */
    private void translateReplyTo(Slice replyTo, PropertiesBuilder builder) {
        if (!destination.hasQueuePrefix(replyTo)) {
            return;
        }
        builder.header(REPLY_TO, replyTo); // STOMP subscribers get it as it was written
        destination.parse(replyTo).next();
        if (destination.kind() == Destination.Kind.TEMPORARY) {
            builder.removeHeader(StompHeader.REPLY_TO.toString());
            builder.text(Property.REPLY_TO, subscriptions.replyQueue(destination.text()));
        } else {
            builder.text(Property.REPLY_TO, destination.name());
        }
    }

    /** Turns ActiveMQ's time of expiry into a time to live. Returns false if that time has passed. */
    private boolean translateExpires(StompFrame frame, PropertiesBuilder builder) {
        long expires = frame.value(StompHeader.EXPIRES, value).contentEquals(END_OF_TIME)
                ? 0
                : frame.number(StompHeader.EXPIRES);
        long remaining = expires - System.currentTimeMillis();
        if (expires == 0 || remaining > NEVER_MILLIS) {
            return true;
        }
        if (frame.has(StompHeader.EXPIRATION) && frame.number(StompHeader.EXPIRATION) <= remaining) {
            return true;
        }
        digits.setLength(0);
        builder.expiration(digits.append(remaining));
        return remaining > 0;
    }

    private static void refuseScheduling(PropertiesBuilder builder) {
        for (Slice header : SCHEDULING) {
            if (builder.hasHeader(header)) {
                throw Headers.unsupported(header.toString());
            }
        }
    }
}
