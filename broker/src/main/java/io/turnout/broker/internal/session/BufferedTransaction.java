package io.turnout.broker.internal.session;

import io.turnout.broker.internal.model.ExchangeEntry;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.spi.Span;
import io.turnout.broker.spi.Transaction;
import io.turnout.engine.Slice;
import org.agrona.collections.LongArrayList;

/** Keeps a transaction's messages, laid out flat, and the tags that it settles, until the commit. */
final class BufferedTransaction implements Transaction {
    private static final Deliveries.Verdict[] VERDICTS = Deliveries.Verdict.values();
    private static final int VERDICT_BITS = 2;

    private static final Slice NO_BYTES = new Slice();

    private final BrokerSession session;
    private final Intake intake;
    private final TransactionSpace space;
    private final LongArrayList settlements = new LongArrayList();
    private final Message message = new Message();

    /** Each message is a byte of flags and then its flat form. */
    private final Slice messages = new Slice();

    private int length;
    private int claimedBytes;
    private boolean enrolled;

    BufferedTransaction(BrokerSession session, Intake intake, TransactionSpace space) {
        this.intake = intake;
        this.space = space;
        this.session = session;
    }

    @Override
    public Slice claim(Slice exchange, Slice key, Slice properties, int bodyLength, int flags) {
        session.client.published = true;
        intake.check(session, session.exchangeToPublishTo(exchange), key, properties, bodyLength);
        claimedBytes = 1 + message.wrap(exchange, key, properties, NO_BYTES).headBytes() + bodyLength;
        keepIn(space.makeRoom(messages.array(), length, claimedBytes));
        messages.putByte(length, (byte) (flags & MANDATORY));
        message.flattenHead(messages, length + 1, bodyLength);
        return message.wrapFlat(messages, length + 1).body;
    }

    @Override
    public void publish() {
        enrol();
        length += claimedBytes;
        space.use(claimedBytes);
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
        session.client.published |= length > 0;
        try {
            for (int at = 0; at < length; at += 1 + message.flatBytes()) {
                send(message.wrapFlat(messages, at + 1), messages.getByte(at));
            }
        } catch (RuntimeException e) {
            rollback();
            throw e;
        }
        if (length > 0 && !settlements.isEmpty()) {
            session.catchUp(); // as in RabbitMQ, the messages are queued before anything is settled
        }
        end(true);
        return session.confirmPoint();
    }

    @Override
    public void rollback() {
        end(false);
    }

    @SuppressWarnings("EnumOrdinal") // never stored
    void addSettlement(long tag, Deliveries.Verdict verdict) {
        enrol();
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

    private void end(boolean committed) {
        for (int i = 0; i < settlements.size(); i++) {
            long settlement = settlements.getLong(i);
            Deliveries.Verdict verdict = VERDICTS[(int) settlement & ((1 << VERDICT_BITS) - 1)];
            session.deliveries.endReservation(settlement >>> VERDICT_BITS, committed ? verdict : null);
        }
        settlements.clear();
        keepIn(space.free(messages.array(), length));
        length = 0;
        message.wrap(NO_BYTES, NO_BYTES, NO_BYTES, NO_BYTES); // or it would keep the old array alive
        if (enrolled) {
            enrolled = false;
            session.transactions.remove(this);
        }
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
