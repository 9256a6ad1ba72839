package io.turnout.transport.amqp;

import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.ReplyCode;
import io.turnout.broker.spi.Session;
import io.turnout.broker.spi.Traffic;
import io.turnout.broker.spi.Transaction;
import io.turnout.codec.amqp.Arguments;
import io.turnout.codec.amqp.Method;
import io.turnout.codec.amqp.PublishAssembler;
import io.turnout.engine.Slice;
import org.jspecify.annotations.Nullable;

/** A channel's incoming messages, and its mode: plain, confirmed or transactional. */
final class Publishing {
    private final PublishAssembler message;
    private final Session session;
    private final Replies replies;
    private final Outcomes outcomes;
    private final BodyBudget budget;
    private @Nullable Transaction transaction;
    private boolean confirming;
    private int heldBytes;
    private int bufferBytes;
    private int heapBytes;

    Publishing(Session session, Replies replies, Outcomes outcomes, ChannelContext context) {
        this.session = session;
        this.replies = replies;
        this.outcomes = outcomes;
        budget = context.budget();
        message = new PublishAssembler(context.allocator());
    }

    /** Returns where publishes and settlements go in this mode. */
    Traffic traffic() {
        return transaction == null ? session : transaction;
    }

    void requireIdle() {
        message.requireIdle();
    }

    void onPublish(Arguments arguments) {
        message.onPublish(arguments);
        if (message.immediate()) {
            throw new BrokerException(ReplyCode.NOT_IMPLEMENTED, "immediate=true");
        }
    }

    void onContentHeader(long bodySize, Slice properties) {
        if (message.onContentHeader(budget.checkSize(bodySize), properties)) {
            publish();
        } else {
            hold(properties);
        }
    }

    void onContentBody(Slice fragment) {
        if (message.onContentBody(fragment)) {
            publish();
        } else {
            hold(fragment);
        }
    }

    /** Drops the message that is under way, if any. */
    void reset() {
        budget.release(heldBytes);
        heldBytes = 0;
        message.reset();
        count(message.heapBytes());
    }

    /** Stops counting what a channel that has closed held. */
    void forget() {
        reset();
        count(0);
    }

    void selectConfirms(Arguments arguments) {
        if (transaction != null) {
            throw new BrokerException(ReplyCode.PRECONDITION_FAILED, "cannot switch from tx to confirm mode");
        }
        confirming = true;
        replies.sendUnless(Bits.isSet(arguments.octet(), 0), Method.CONFIRM_SELECT_OK);
    }

    void selectTransactions() {
        if (confirming) {
            throw new BrokerException(ReplyCode.PRECONDITION_FAILED, "cannot switch from confirm to tx mode");
        }
        if (transaction == null) {
            transaction = session.newTransaction();
            outcomes.expectCommits();
        }
        replies.send(Method.TX_SELECT_OK);
    }

    /** {@link Outcomes} answers, once the commit is safe. */
    void commit() {
        requireTransaction().commit();
    }

    void rollback() {
        requireTransaction().rollback();
        replies.send(Method.TX_ROLLBACK_OK);
    }

    private void hold(Slice part) {
        heldBytes += part.length();
        count(message.heapBytes());
        budget.hold(part.length());
    }

    private void count(int heapBytesNow) {
        budget.heapBytes += heapBytesNow - heapBytes;
        heapBytes = heapBytesNow;
        budget.bufferBytes += message.bufferBytes() - bufferBytes;
        bufferBytes = message.bufferBytes();
    }

    private void publish() {
        Traffic traffic = traffic();
        int flags = (message.mandatory() ? Traffic.MANDATORY : 0) | (confirming ? Traffic.CONFIRM : 0);
        message.copyBodyTo(
                traffic.claim(message.exchange(), message.key(), message.properties(), message.bodySize(), flags));
        traffic.publish();
        reset();
    }

    private Transaction requireTransaction() {
        if (transaction == null) {
            throw new BrokerException(ReplyCode.PRECONDITION_FAILED, "channel is not transactional");
        }
        return transaction;
    }
}
