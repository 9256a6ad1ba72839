package io.turnout.transport.stomp.internal.send;

import io.turnout.broker.spi.Topology;
import io.turnout.broker.spi.Traffic;
import io.turnout.codec.stomp.HeaderReader;
import io.turnout.codec.stomp.StompException;
import io.turnout.codec.stomp.StompFrame;
import io.turnout.codec.stomp.StompHeader;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.properties.Property;
import io.turnout.transport.stomp.internal.destination.Destination;
import io.turnout.transport.stomp.internal.subscribe.Subscriptions;

/** Carries out SEND. */
public final class Sender {
    private static final Slice REPLY_TO = Slice.of(StompHeader.REPLY_TO.toString());

    /** Ten years, the longest time to live that a queue takes. An expiry beyond it is a client's way to say never. */
    private static final long NEVER_MILLIS = 315_360_000_000L;

    /** Its array grows to the longest headers, and is needed only during a send. */
    private static final ThreadLocal<HeaderReader> HEADERS = ThreadLocal.withInitial(HeaderReader::new);

    private final Topology topology;
    private final Subscriptions subscriptions;
    private final SendQueues queues;
    private final HeaderReader headers = HEADERS.get();
    private final ActiveMqHeaders activeMqHeaders = new ActiveMqHeaders();
    private final Destination destination = new Destination();
    private final Slice value = new Slice();
    private final StringBuilder digits = new StringBuilder();

    public Sender(Topology topology, Subscriptions subscriptions) {
        this.topology = topology;
        this.subscriptions = subscriptions;
        queues = new SendQueues(topology);
    }

    /** Publishes the frame to each destination that it lists, and returns how many publishes that took. */
    public int send(StompFrame frame, Traffic traffic, int flags) {
        PropertiesBuilder builder = headers.read(frame);
        activeMqHeaders.read(frame, builder);
        if (frame.has(StompHeader.USER_ID) && !builder.has(Property.USER_ID)) {
            throw new StompException("the header 'user-id' is too long to be this connection's user");
        }
        if (builder.has(Property.REPLY_TO)) {
            translateReplyTo(frame.value(StompHeader.REPLY_TO, value), builder);
        }
        destination.parse(frame.value(StompHeader.DESTINATION, value));
        if (activeMqHeaders.expiresMillis() != 0 && !translateExpires(frame, builder)) {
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

    /** Declares the current destination's queue if need be, and returns the key that reaches it. */
    private Slice prepare(StompFrame frame) {
        Slice name = destination.name();
        switch (destination.kind()) {
            case QUEUE -> {
                activeMqHeaders.refuseGroup();
                queues.prepare(name, frame);
            }
            case EXISTING_QUEUE -> {
                activeMqHeaders.refuseGroup();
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
        long remaining = activeMqHeaders.expiresMillis() - System.currentTimeMillis();
        if (remaining > NEVER_MILLIS) {
            return true;
        }
        if (frame.has(StompHeader.EXPIRATION) && frame.number(StompHeader.EXPIRATION) <= remaining) {
            return true;
        }
        digits.setLength(0);
        builder.expiration(digits.append(remaining));
        return remaining > 0;
    }
}
