package io.turnout.transport.stomp.internal.session;

import io.turnout.broker.spi.Client;
import io.turnout.broker.spi.Session;
import io.turnout.broker.spi.Traffic;
import io.turnout.codec.stomp.HeaderReader;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompException;
import io.turnout.codec.stomp.StompFrame;
import io.turnout.codec.stomp.StompHeader;
import io.turnout.codec.stomp.StompVersion;
import io.turnout.engine.Slice;
import io.turnout.transport.stomp.internal.frame.FrameWriter;
import io.turnout.transport.stomp.internal.frame.Replies;
import io.turnout.transport.stomp.internal.send.Sender;
import io.turnout.transport.stomp.internal.subscribe.AckId;
import io.turnout.transport.stomp.internal.subscribe.MessageWriter;
import io.turnout.transport.stomp.internal.subscribe.Subscriptions;
import org.jspecify.annotations.Nullable;

/** A logged-in client's session: dispatches each frame to its command, and queues its receipt. */
final class StompSession {
    private static final String REQUEUE = "requeue";

    private final Session session;
    private final Replies replies;
    private final Runnable catchUp;
    private final Subscriptions subscriptions;
    private final Sender sender;
    private final Transactions transactions;
    private final StompHeader ackIdHeader;
    private final AckId ackId = new AckId();
    private final Slice slice = new Slice();

    StompSession(
            Client client,
            StompVersion version,
            @Nullable String clientId,
            FrameWriter frames,
            Replies replies,
            Runnable catchUp) {
        this.catchUp = catchUp;
        this.replies = replies;
        session = client.openSession(replies);
        // ActiveMQ's clients may hold a message for any time. Only RabbitMQ's know quorum queues, where it has a limit.
        session.enforceAckTimeouts(false, timeout -> replies.failNow(String.valueOf(timeout.getMessage())));
        subscriptions = new Subscriptions(session, new MessageWriter(frames, version), replies, clientId);
        sender = new Sender(session.topology(), subscriptions);
        transactions = new Transactions(session);
        ackIdHeader = version == StompVersion.V1_2 ? StompHeader.ID : StompHeader.MESSAGE_ID;
    }

    void handle(StompFrame frame) {
        boolean wantsReceipt = frame.has(StompHeader.RECEIPT);
        switch (frame.command()) {
            case SEND -> {
                boolean confirmed = wantsReceipt && !frame.has(StompHeader.TRANSACTION);
                int published = sender.send(frame, trafficOf(frame), confirmed ? Traffic.CONFIRM : 0);
                if (confirmed) {
                    replies.awaitMore(published);
                }
            }
            case ACK, NACK -> {
                settle(frame);
                if (wantsReceipt) {
                    replies.await(session.confirmPoint());
                }
            }
            case SUBSCRIBE -> {
                catchUp.run();
                subscriptions.subscribe(frame);
            }
            case UNSUBSCRIBE -> {
                catchUp.run();
                subscriptions.unsubscribe(frame);
            }
            case BEGIN -> transactions.begin(transactionName(frame));
            case COMMIT ->
                replies.await(transactions.end(transactionName(frame)).commit());
            case ABORT -> transactions.end(transactionName(frame)).rollback();
            case DISCONNECT -> stop();
            case CONNECT, STOMP -> throw new StompException("this client is already connected");
            case CONNECTED, MESSAGE, RECEIPT, ERROR ->
                throw new StompException(frame.command() + " is a frame that only a server sends");
        }
        if (wantsReceipt) {
            replies.receipt(frame.value(StompHeader.RECEIPT, slice));
        }
        if (frame.command() == StompCommand.DISCONNECT) {
            replies.end();
        }
    }

    long heapBytes() {
        return transactions.heapBytes() + subscriptions.heapBytes();
    }

    /** Stops deliveries, and makes the last reply wait until the broker has confirmed all that the client did. */
    void stop() {
        catchUp.run();
        subscriptions.cancelAll();
        replies.await(session.confirmPoint());
    }

    private void settle(StompFrame frame) {
        ackId.parse(frame.value(ackIdHeader, slice));
        if (frame.command() == StompCommand.ACK) {
            trafficOf(frame).ack(ackId.tag(), ackId.span());
        } else {
            trafficOf(frame).reject(ackId.tag(), ackId.span(), requeues(frame));
        }
    }

    private boolean requeues(StompFrame frame) {
        for (int index = 0; index < frame.headerCount(); index++) {
            if (frame.name(index, slice).contentEquals(REQUEUE)) {
                return HeaderReader.parseFlag(REQUEUE, frame.value(index, slice));
            }
        }
        return true;
    }

    private Traffic trafficOf(StompFrame frame) {
        return frame.has(StompHeader.TRANSACTION) ? transactions.find(transactionName(frame)) : session;
    }

    private Slice transactionName(StompFrame frame) {
        return frame.value(StompHeader.TRANSACTION, slice);
    }
}
