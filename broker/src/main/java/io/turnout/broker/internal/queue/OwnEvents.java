package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.store.Registry;
import io.turnout.engine.spi.Inlet;
import io.turnout.engine.spi.RingReader;
import java.util.concurrent.atomic.AtomicLong;
import org.agrona.collections.LongArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * The events that this broker has put into the ring and has yet to read back. They come back in the order in which it sent
 * them, so one queue of numbers says who waits for each.
 */
public final class OwnEvents {
    /** Who waits. */
    enum Kind {
        NUMBERED_PUBLISH,
        TRANSACTION_PART,
        UNAWAITED,
        /** Has no event, and is reached when all before it have been. */
        CONFIRM_POINT
    }

    private static final Kind[] KINDS = Kind.values();
    private static final int KIND_BITS = 2;
    private static final AtomicLong TAGS = new AtomicLong();

    public final Inlet inlet;
    /** Marks the events that are expected, apart from those of any other broker on this engine. */
    public final long tag = TAGS.incrementAndGet();

    /** Marks its dead letters, which are in their queues before they are read from the ring. */
    final long letterTag = -tag;

    public final BlindCopies blindCopies = new BlindCopies();

    private final RingReader reader;
    /** A kind in the low bits, and above them a session's id. */
    private final LongArrayQueue expected = new LongArrayQueue(Long.MIN_VALUE);

    private final Registry<PublishOutcomes> sessions = new Registry<>();
    private boolean anyUnread;

    public OwnEvents(Inlet inlet, RingReader reader) {
        this.inlet = inlet;
        this.reader = reader;
    }

    public int register(PublishOutcomes session) {
        return sessions.add(session);
    }

    public void unregister(int sessionId) {
        sessions.remove(sessionId);
    }

    /** Commits the inlet's event, and with it any header that has been staged in {@link #blindCopies}. */
    public void commit(boolean blind) {
        inlet.commit();
        anyUnread = true;
        if (blind) {
            blindCopies.commit();
        }
    }

    public void expectPublish(int sessionId, boolean numbered) {
        expect(sessionId, numbered ? Kind.NUMBERED_PUBLISH : Kind.TRANSACTION_PART);
    }

    /** Notes a tagged publish whose outcome no session waits for. */
    public void expectUnawaited() {
        expect(0, Kind.UNAWAITED);
    }

    public void expectConfirmPoint(int sessionId) {
        expect(sessionId, Kind.CONFIRM_POINT);
    }

    public boolean hasUnread() {
        return anyUnread;
    }

    public boolean isSettled() {
        return !anyUnread && expected.isEmpty();
    }

    /** Sends the inlet's event if the ring has room now, and shows it to the visitor at once. */
    boolean trySend(RingReader.Visitor visitor) {
        long sequence = inlet.trySend();
        if (sequence == Inlet.NO_ROOM) {
            return false;
        }
        anyUnread = true;
        reader.peek(sequence, visitor);
        return true;
    }

    void holdPublishers(boolean held) {
        reader.holdPublishers(held);
    }

    /** Returns one of the destinations of the event that the inlet is routing, if that is a queue of this broker. */
    @Nullable
    Queue routedQueue(int index) {
        return (Queue) inlet.attachment(index, reader);
    }

    /** Moves committed events into the ring, and tells whether there was room for all. */
    boolean flush() {
        return !anyUnread || inlet.flush();
    }

    void onAllRead() {
        anyUnread = false;
    }

    /** Tells the sessions whose confirm points are next, and returns whether there were any. */
    boolean reachConfirmPoints() {
        boolean any = false;
        while (!expected.isEmpty() && kindOf(expected.peekLong()) == Kind.CONFIRM_POINT) {
            sessionOf(expected.pollLong()).onRouted(true, true);
            any = true;
        }
        return any;
    }

    /** Returns what was expected of the tagged event that has come back. */
    long next() {
        return expected.pollLong();
    }

    PublishOutcomes sessionOf(long expectation) {
        return sessions.get((int) (expectation >> KIND_BITS));
    }

    static Kind kindOf(long expectation) {
        return KINDS[(int) expectation & ((1 << KIND_BITS) - 1)];
    }

    @SuppressWarnings("EnumOrdinal") // never stored
    private void expect(long subject, Kind kind) {
        expected.addLong(subject << KIND_BITS | kind.ordinal());
    }
}
