package io.turnout.transport.stomp;

import io.turnout.broker.spi.Delivery;
import io.turnout.codec.stomp.HeaderWriter;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompEncoder;
import io.turnout.codec.stomp.StompHeader;
import io.turnout.codec.stomp.StompVersion;
import io.turnout.engine.Slice;
import org.jspecify.annotations.Nullable;

/** Writes the MESSAGE frames of one connection. */
final class MessageWriter {
    private static final Slice QUEUE = padded("/queue/");
    private static final Slice TOPIC = padded("/topic/");
    private static final Slice EXCHANGE = padded("/exchange/");
    private static final Slice CUMULATIVE = padded(String.valueOf(AckId.CUMULATIVE));
    private static final Slice INDIVIDUAL = padded(String.valueOf(AckId.INDIVIDUAL));

    private final Outbox outbox;
    private final StompEncoder encoder;
    private final HeaderWriter headers = new HeaderWriter();
    private final boolean hasAckHeader;

    /**
     * How a subscription's frames start, encoded once.
     *
     * @param fresh up to the destination's name, for a first delivery
     * @param namesDestination whether the destination is already whole
     */
    record Template(Slice fresh, Slice redelivered, boolean namesDestination, AckMode ackMode) {}

    MessageWriter(Outbox outbox, StompVersion version) {
        this.outbox = outbox;
        encoder = outbox.encoder();
        hasAckHeader = version == StompVersion.V1_2;
    }

    /** Prepares for a subscription. Without a fixed destination, each message names where it was sent. */
    Template template(@Nullable String id, @Nullable String destination, AckMode ackMode) {
        return new Template(start(id, destination, false), start(id, destination, true), destination != null, ackMode);
    }

    void write(Template template, Delivery delivery) {
        encoder.resume(delivery.redelivered() ? template.redelivered() : template.fresh());
        if (!template.namesDestination()) {
            appendDestination(delivery);
        }
        encoder.endHeader().name(StompHeader.MESSAGE_ID);
        if (template.ackMode() == AckMode.AUTO) {
            encoder.append(delivery.sequence()).endHeader();
        } else {
            appendAckId(template.ackMode(), delivery);
            if (hasAckHeader) {
                encoder.repeatAs(StompHeader.ACK);
            }
        }
        headers.write(delivery.properties(), encoder);
        outbox.send(delivery.body());
    }

    /** The encoder copies a short text in one step if its array holds a whole word. */
    private static Slice padded(String ascii) {
        return new Slice().wrap(Slice.of(ascii + " ".repeat(Long.BYTES)).array(), 0, ascii.length());
    }

    private Slice start(@Nullable String id, @Nullable String destination, boolean redelivered) {
        encoder.begin(StompCommand.MESSAGE);
        if (id != null) {
            encoder.header(StompHeader.SUBSCRIPTION, id);
        }
        encoder.header(StompHeader.REDELIVERED, Boolean.toString(redelivered)).name(StompHeader.DESTINATION);
        return encoder.append(destination == null ? "" : destination).snapshot();
    }

    private void appendDestination(Delivery delivery) {
        Slice exchange = delivery.exchange();
        if (exchange.length() == 0) {
            encoder.append(QUEUE);
        } else if (exchange.contentEquals(Destination.TOPIC_EXCHANGE)) {
            encoder.append(TOPIC);
        } else {
            encoder.append(EXCHANGE).append(exchange).append(delivery.key().length() == 0 ? "" : "/");
        }
        encoder.append(delivery.key());
    }

    private void appendAckId(AckMode mode, Delivery delivery) {
        encoder.append(delivery.sequence())
                .append(mode == AckMode.CLIENT ? CUMULATIVE : INDIVIDUAL)
                .append(delivery.tag())
                .endHeader();
    }
}
