package io.turnout.bus.stomp;

import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.bus.spi.Acknowledgement;
import io.turnout.bus.spi.Inbox;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompHeader;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** One subscription, and the messages that it has yet to acknowledge. */
final class StompReading {
    private final StompSession session;
    private final String id;
    private final Source.Kind kind;
    private final Inbox<Message> inbox;
    private final Queue<String> unacknowledged = new ConcurrentLinkedQueue<>();

    StompReading(StompSession session, String id, Source.Kind kind, Inbox<Message> inbox) {
        this.session = session;
        this.id = id;
        this.kind = kind;
        this.inbox = inbox;
    }

    String ackMode() {
        return kind == Source.Kind.REPLIES
                ? "auto"
                : session.dialect().acknowledgesEach() ? "client-individual" : "client";
    }

    void deliver(Message message, @Nullable String ack) throws InterruptedException {
        if (ack == null || kind == Source.Kind.REPLIES) {
            inbox.put(message, Acknowledgement.NONE);
            return;
        }
        unacknowledged.add(ack);
        inbox.put(message, last -> {
            unacknowledged.poll();
            if (last || session.dialect().acknowledgesEach()) {
                session.settle(StompCommand.ACK, ack);
            }
        });
    }

    void end() {
        unsubscribe();
        // ActiveMQ takes these back by itself, and would read a NACK as "never again".
        if (session.dialect() != Dialect.ACTIVEMQ && kind == Source.Kind.SHARED && !unacknowledged.isEmpty()) {
            giveBack();
        }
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
