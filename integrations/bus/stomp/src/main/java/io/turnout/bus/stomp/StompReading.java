package io.turnout.bus.stomp;

import static java.util.Objects.requireNonNull;

import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.bus.spi.Acknowledgement;
import io.turnout.bus.spi.Inbox;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompFrame;
import io.turnout.codec.stomp.StompHeader;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;

/** One subscription, and the messages that it has yet to acknowledge. */
final class StompReading {
    private final StompSession session;
    private final String id;
    private final Source.Kind kind;
    private final Inbox<Message> inbox;
    private final Queue<String> unacknowledged = new ConcurrentLinkedQueue<>();
    /** A private queue ends with its subscriber, so it needs acknowledgements only to keep messages coming. */
    private final int acknowledgeEvery;

    private long received;

    StompReading(StompSession session, String id, Source.Kind kind, Inbox<Message> inbox, int prefetch) {
        this.session = session;
        this.id = id;
        this.kind = kind;
        this.inbox = inbox;
        acknowledgeEvery = Math.max(1, prefetch / 4);
    }

    String ackMode() {
        return kind == Source.Kind.REPLIES
                ? "auto"
                : session.dialect().acknowledgesEach() ? "client-individual" : "client";
    }

    void deliver(Message message, StompFrame frame) throws InterruptedException {
        inbox.put(
                message,
                kind == Source.Kind.REPLIES || !frame.has(StompHeader.ACK)
                        ? Acknowledgement.NONE
                        : acknowledgement(frame));
    }

    void end() {
        unsubscribe();
        // ActiveMQ takes these back by itself, and would read a NACK as "never again".
        if (session.dialect() != Dialect.ACTIVEMQ && kind == Source.Kind.SHARED && !unacknowledged.isEmpty()) {
            giveBack();
        }
    }

    private Acknowledgement acknowledgement(StompFrame frame) {
        boolean each = session.dialect().acknowledgesEach();
        if (kind == Source.Kind.PRIVATE && !each && ++received % acknowledgeEvery != 0) {
            return Acknowledgement.NONE;
        }
        String ack = requireNonNull(frame.text(StompHeader.ACK));
        unacknowledged.add(ack);
        return last -> {
            unacknowledged.poll();
            if (last || each || kind == Source.Kind.PRIVATE) {
                session.settle(StompCommand.ACK, ack);
            }
        };
    }

    /** RabbitMQ 3 takes a NACK only while some subscription has the id, so a silent topic stands in. */
    private void giveBack() {
        String silent =
                session.dialect().spell(Destination.topic(UUID.randomUUID().toString()));
        session.tell(
                StompCommand.SUBSCRIBE,
                frame -> frame.header(StompHeader.ID, id).header(StompHeader.DESTINATION, silent));
        unacknowledged.forEach(ack -> session.settle(StompCommand.NACK, ack));
        unsubscribe();
    }

    private void unsubscribe() {
        session.tell(StompCommand.UNSUBSCRIBE, frame -> frame.header(StompHeader.ID, id));
    }
}
