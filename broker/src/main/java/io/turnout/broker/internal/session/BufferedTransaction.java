package io.turnout.broker.internal.session;

import static java.lang.System.Logger.Level.WARNING;

import io.turnout.broker.PeerText;
import io.turnout.broker.internal.loop.TimeSlice;
import io.turnout.broker.internal.loop.Work;
import io.turnout.broker.internal.model.ExchangeEntry;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.spi.Span;
import io.turnout.broker.spi.Transaction;
import io.turnout.engine.Slice;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/** Keeps a transaction's messages, laid out flat, and the tags that it settles, until the commit, which may take several slices. */
final class BufferedTransaction implements Transaction {
    private static final Deliveries.Verdict[] VERDICTS = Deliveries.Verdict.values();
    private static final int VERDICT_BITS = 2;
    private static final System.Logger LOG = System.getLogger(BufferedTransaction.class.getName());

    private static final Slice NO_BYTES = new Slice();
    private static final LongArrayList NO_SETTLEMENTS = new LongArrayList();

    private final BrokerSession session;
    private final Intake intake;
    private final TransactionSpace space;
    private final Message message = new Message();

    /** Each message is a byte of flags and then its flat form. */
    private final Slice messages = new Slice();

    private final Work commit = this::carryOut;
    private final Work rollback = this::abandon;

    private LongArrayList settlements = NO_SETTLEMENTS;
    private int length;
    // How far the commit or the rollback has come.
    private int sentBytes;
    private int settled;
    private @Nullable RuntimeException failure;
    /** Whether {@link #commit} has yet to return, and so can throw. */
    private boolean inCall;

    private int claimedBytes;
    private boolean enrolled;

    BufferedTransaction(BrokerSession session, Intake intake, TransactionSpace space) {
        this.intake = intake;
        this.space = space;
        this.session = session;
    }

    @Override
    public Slice claim(Slice exchange, Slice key, Slice properties, int bodyLength, int flags) {
        session.client.operations.finish();
        session.client.published = true;
        intake.check(session, session.exchangeToPublishTo(exchange), key, properties, bodyLength);
        claimedBytes = 1 + message.wrap(exchange, key, properties, NO_BYTES).headBytes() + bodyLength;
        keepIn(space.makeRoom(messages.array(), length, claimedBytes));
        enrol();
        messages.putByte(length, (byte) (flags & MANDATORY));
        message.flattenHead(messages, length + 1, bodyLength);
        return message.wrapFlat(messages, length + 1).body;
    }

    @Override
    public void publish() {
        length += claimedBytes;
        session.client.operations.spend(1 + TimeSlice.stepsFor(claimedBytes));
    }

    @Override
    public void ack(long tag, Span span) {
        session.deliveries.settle(tag, span, Deliveries.Verdict.ACK, this);
    }

    @Override
    public void reject(long tag, Span span, boolean requeue) {
        session.deliveries.settle(tag, span, Deliveries.Verdict.ofRejection(requeue), this);
    }

    @Override
    public long commit() {
        session.client.operations.finish();
        session.client.published |= length > 0;
        long number = session.confirms.nextNumber();
        inCall = true;
        try {
            session.client.operations.perform(commit);
        } finally {
            inCall = false;
        }
        return number;
    }

    @Override
    public void rollback() {
        session.client.operations.perform(rollback);
    }

    @SuppressWarnings("EnumOrdinal") // never stored
    void addSettlement(long tag, Deliveries.Verdict verdict) {
        enrol();
        if (settlements.isEmpty()) {
            settlements = space.takeList();
        }
        settlements.addLong(tag << VERDICT_BITS | verdict.ordinal());
    }

    private void send(Message part, int flags) {
        ExchangeEntry exchange = session.client.host.findExchange(part.exchange);
        if (exchange != null) { // one that was deleted meanwhile took its bindings with it
            Slice body = part.body;

            intake.claim(session, exchange, part.key, part.properties, body.length(), flags | Intake.PART)
                    .putBytes(0, body);
            intake.publish(session);
        }
    }

    /** Once it has begun, a commit goes on to its end even if its client leaves or the server stops. */
    private boolean carryOut(TimeSlice slice) {
        while (failure == null && sentBytes < length) {
            if (!slice.take() || (!inCall && !slice.isUnlimited() && intake.isBehind())) {
                return true;
            }
            try {
                send(message.wrapFlat(messages, sentBytes + 1), messages.getByte(sentBytes));
                sentBytes += 1 + message.flatBytes();
            } catch (RuntimeException e) {
                failure = e;
            }
        }
        if (length > 0 && !settlements.isEmpty() && settled == 0) {
            intake.catchUp(); // as in RabbitMQ, the messages are queued before anything is settled
        }
        if (end(failure == null, slice)) {
            return true;
        }
        RuntimeException cause = failure;
        failure = null;
        if (cause != null && inCall) {
            throw cause;
        } else if (cause != null) {
            LOG.log(WARNING, "a commit has failed part of the way: {0}", PeerText.forLog(cause));
            session.confirms.failNext();
        }
        session.takeConfirmPoint();
        return false;
    }

    /** Takes a slice of a rollback, and tells whether there is more. */
    boolean abandon(TimeSlice slice) {
        return end(false, slice);
    }

    private boolean end(boolean committed, TimeSlice slice) {
        if (settlements.size() - settled > slice.left()) {
            session.deliveries.pauseQueuesOnRequeue();
        }
        for (; settled < settlements.size(); settled++) {
            if (!slice.take()) {
                return true;
            }
            long settlement = settlements.getLong(settled);
            Deliveries.Verdict verdict = VERDICTS[(int) settlement & ((1 << VERDICT_BITS) - 1)];
            session.deliveries.endReservation(settlement >>> VERDICT_BITS, committed ? verdict : null);
        }
        session.deliveries.resumeQueues();
        if (!settlements.isEmpty()) {
            space.free(settlements);
            settlements = NO_SETTLEMENTS;
        }
        keepIn(space.free(messages.array()));
        length = 0;
        sentBytes = 0;
        settled = 0;
        message.wrap(NO_BYTES, NO_BYTES, NO_BYTES, NO_BYTES); // or it would keep the old array alive
        if (enrolled) {
            enrolled = false;
            session.transactions.remove(this);
        }
        return false;
    }

    private void enrol() {
        if (!enrolled) {
            enrolled = true;
            session.transactions.add(this);
        }
    }

    private void keepIn(byte[] array) {
        messages.wrap(array, 0, array.length);
    }
}
