package io.turnout.broker.internal.session;

import static io.turnout.broker.internal.model.AckTimeout.ARGUMENT;
import static io.turnout.broker.internal.model.AckTimeout.UNSET;
import static java.lang.System.Logger.Level.WARNING;

import io.turnout.broker.PeerText;
import io.turnout.broker.internal.model.QueueSettings;
import io.turnout.broker.internal.store.Arrival;
import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.spi.AckTimeoutListener;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.ReplyCode;

/**
 * Closes a session that leaves a delivery unsettled for too long. Settling does not touch the timer: it fires at the
 * earliest deadline that it was given, and only then looks at what is still unsettled.
 */
final class AckTimer {

    private static final System.Logger LOG = System.getLogger(AckTimer.class.getName());

    private final AckTimers timers;
    private final BrokerSession session;
    private final Unsettled unsettled;
    private final AckTimeoutListener listener;
    private final long quorumMillis;
    private final long classicMillis;

    /** No unsettled delivery has an earlier deadline. */
    long dueMillis = Arrival.FOR_EVER;

    AckTimer(
            AckTimers timers,
            BrokerSession session,
            Unsettled unsettled,
            boolean classicByDefault,
            AckTimeoutListener listener) {
        this.session = session;
        this.unsettled = unsettled;
        this.listener = listener;
        this.timers = timers;
        quorumMillis = timers.defaultMillis;
        classicMillis = classicByDefault ? quorumMillis : UNSET;
    }

    /** Returns the deadline of a delivery that is made now, and makes sure to fire by then. */
    long start(QueueSettings queue, long consumerMillis) {
        long timeout = consumerMillis != UNSET ? consumerMillis : timeoutOf(queue);
        long deadline = timeout == UNSET ? Arrival.FOR_EVER : timers.nowMillis() + timeout;
        fireBy(deadline);
        return deadline;
    }

    void fireBy(long millis) {
        if (millis < dueMillis) {
            dueMillis = millis;
            timers.fireBy(millis);
        }
    }

    /** Closes the session if a delivery is overdue. Never call this in the middle of one of the session's calls. */
    void check() {
        int earliest = session.isOpen() ? unsettled.earliestOpen() : Unsettled.ABSENT;
        if (earliest == Unsettled.ABSENT) {
            return;
        }
        if (unsettled.deadline(earliest) > timers.nowMillis()) {
            fireBy(unsettled.deadline(earliest));
            return;
        }
        String reason = describe(earliest);
        LOG.log(
                WARNING,
                "user ''{0}'' on {1}: {2}",
                PeerText.forLog(session.client.userName),
                session.client.name(),
                PeerText.forLog(reason));
        session.close();
        listener.onAckTimeout(new BrokerException(ReplyCode.PRECONDITION_FAILED, reason));
    }

    /** The server's limit spares streams, whose readers keep no message from anyone else. */
    private long timeoutOf(QueueSettings queue) {
        if (queue.consumerTimeoutMillis != UNSET || queue.stream) {
            return queue.consumerTimeoutMillis;
        }
        return queue.quorum ? quorumMillis : classicMillis;
    }

    private String describe(int index) {
        long place = unsettled.place(index);
        String source = place == Contents.NONE ? "" : " from " + session.deliveries.queueOf(place);
        return "delivery acknowledgement on channel " + session.listener.channel() + " timed out, for tag "
                + unsettled.tag(index) + source + "; " + ARGUMENT + " sets the time allowed";
    }
}
