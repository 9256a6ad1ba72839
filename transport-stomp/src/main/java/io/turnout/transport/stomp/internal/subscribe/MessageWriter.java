package io.turnout.transport.stomp.internal.subscribe;

import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.Memo;
import io.turnout.codec.stomp.HeaderWriter;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompEncoder;
import io.turnout.codec.stomp.StompHeader;
import io.turnout.codec.stomp.StompVersion;
import io.turnout.engine.Slice;
import io.turnout.transport.stomp.internal.destination.Destination;
import io.turnout.transport.stomp.internal.frame.FrameWriter;
import org.jspecify.annotations.Nullable;

/** Writes the MESSAGE frames of one connection. */
public final class MessageWriter {
    private static final Slice QUEUE = padded("/queue/");
    private static final Slice TOPIC = padded("/topic/");
    private static final Slice EXCHANGE = padded("/exchange/");
    private static final Slice CUMULATIVE = padded(String.valueOf(AckId.CUMULATIVE));
    private static final Slice INDIVIDUAL = padded(String.valueOf(AckId.INDIVIDUAL));

    /** It shows the last message's array, which each connection would otherwise keep alive. */
    private static final ThreadLocal<HeaderWriter> HEADERS = ThreadLocal.withInitial(HeaderWriter::new);

    private final FrameWriter frames;
    private final StompEncoder encoder;
    private final HeaderWriter headers = HEADERS.get();
    private final StompVersion version;

    /**
     * How a subscription's frames start, encoded once.
     *
     * @param fresh up to the destination's name, for a first delivery
     * @param namesDestination whether the destination is already whole
     * @param form equal for subscriptions whose remaining headers are the same, apart from the ack id
     */
    record Template(Slice fresh, Slice redelivered, boolean namesDestination, AckMode ackMode, int form) {}

    public MessageWriter(FrameWriter frames, StompVersion version) {
        this.frames = frames;
        encoder = frames.encoder();
        this.version = version;
    }

    /** Prepares for a subscription. Without a fixed destination, each message names where it was sent. */
    @SuppressWarnings("EnumOrdinal") // never stored
    Template template(@Nullable String id, @Nullable String destination, AckMode ackMode) {
        int form = version.ordinal() << 2 | (destination == null ? 0 : 2) | (ackMode == AckMode.AUTO ? 0 : 1);
        return new Template(
                start(id, destination, false), start(id, destination, true), destination != null, ackMode, form);
    }

    void write(Template template, Delivery delivery) {
        Slice start = delivery.redelivered() ? template.redelivered() : template.fresh();
        frames.encoder().resume(start);
        Memo memo = delivery.memo();
        Slice known = memo == null ? null : memo.find(template.form());
        if (known != null) {
            encoder.appendEncoded(known);
        } else {
            writeCommonHeaders(template, delivery);
            if (memo != null) {
                memo.keep(template.form(), encoder.since(start));
            }
        }
        if (template.ackMode() != AckMode.AUTO) {
            writeAckId(template.ackMode(), delivery);
        }
        frames.send(delivery.body());
    }

    /** Writes what is the same for every subscription of the template's form. */
    private void writeCommonHeaders(Template template, Delivery delivery) {
        if (!template.namesDestination()) {
            appendDestination(delivery);
        }
        encoder.endHeader();
        if (template.ackMode() == AckMode.AUTO) {
            encoder.header(StompHeader.MESSAGE_ID, delivery.sequence());
        }
        headers.write(delivery.properties(), encoder);
    }

    /** The encoder copies a short text in one step if its array holds a whole word. */
    private static Slice padded(String ascii) {
        return new Slice().wrap(Slice.of(ascii + " ".repeat(Long.BYTES)).array(), 0, ascii.length());
    }

    private Slice start(@Nullable String id, @Nullable String destination, boolean redelivered) {
        frames.encoder().begin(StompCommand.MESSAGE);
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

    private void writeAckId(AckMode mode, Delivery delivery) {
        encoder.name(StompHeader.MESSAGE_ID)
                .append(delivery.sequence())
                .append(mode == AckMode.CLIENT ? CUMULATIVE : INDIVIDUAL)
                .append(delivery.tag())
                .endHeader();
        if (version == StompVersion.V1_2) {
            encoder.repeatAs(StompHeader.ACK);
        }
    }
}
