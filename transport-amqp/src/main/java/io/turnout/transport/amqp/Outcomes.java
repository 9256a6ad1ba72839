package io.turnout.transport.amqp;

import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.ReplyCode;
import io.turnout.broker.spi.SessionListener;
import io.turnout.codec.amqp.Method;
import io.turnout.engine.Slice;
import java.util.function.Consumer;

/**
 * Tells a client what became of its publishes. A channel is confirmed or transactional but never both, so the session's
 * confirm numbers count either its messages or its commits.
 */
final class Outcomes implements SessionListener {
    private static final int NO_ROUTE = 312;
    private static final Slice NO_ROUTE_TEXT = Slice.of("NO_ROUTE");

    private final Replies replies;
    private final Consumer<BrokerException> onFailedCommit;
    private boolean countsCommits;
    private long reported;

    Outcomes(Replies replies, Consumer<BrokerException> onFailedCommit) {
        this.replies = replies;
        this.onFailedCommit = onFailedCommit;
    }

    void expectCommits() {
        countsCommits = true;
    }

    @Override
    public int channel() {
        return replies.channel();
    }

    @Override
    public void onConfirmed(long upTo) {
        if (countsCommits) {
            for (long commit = reported; commit < upTo; commit++) {
                replies.send(Method.TX_COMMIT_OK);
            }
        } else {
            replies.start(Method.BASIC_ACK).int64(upTo).bit(upTo - reported > 1).send();
        }
        reported = upTo;
    }

    @Override
    public void onRefused(long number) {
        reported = number;
        if (countsCommits) {
            onFailedCommit.accept(new BrokerException(ReplyCode.PRECONDITION_FAILED, "partial tx completion"));
        } else {
            replies.start(Method.BASIC_NACK).int64(number).octet(0).send();
        }
    }

    @Override
    public void onReturned(Delivery message) {
        replies.start(Method.BASIC_RETURN)
                .uint16(NO_ROUTE)
                .shortString(NO_ROUTE_TEXT)
                .shortString(message.exchange())
                .shortString(message.key())
                .send(message.properties(), message.body());
    }
}
