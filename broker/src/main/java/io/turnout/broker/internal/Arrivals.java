package io.turnout.broker.internal;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.WARNING;

import io.turnout.broker.PeerText;
import io.turnout.broker.internal.store.Arrival;
import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Registry;
import io.turnout.engine.properties.Field;
import io.turnout.engine.spi.Destination;
import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.Matches;
import io.turnout.engine.spi.RingReader;
import io.turnout.journal.spi.RecordLog;
import java.util.concurrent.atomic.AtomicLong;
import org.agrona.collections.LongArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * Reads the ring into the queues. The broker's own events come back in the order in which it sent them, so one line of
 * numbers says who is waiting for each.
 */
final class Arrivals implements RingReader.Visitor {
    private static final System.Logger LOG = System.getLogger(Arrivals.class.getName());
    private static final AtomicLong TAGS = new AtomicLong();
    private static final int EVENTS_PER_POLL = 512;
    private static final long LAST_READ_NANOS = 1_000_000_000;
    private static final Admission PUBLISHED = Queue::offer;

    // What is expected: the kind in the low bits, and above them a Confirms' id or a dead letter's place.
    private static final int KIND_BITS = 3;
    private static final int NUMBERED = 0;
    private static final int PART = 1;
    private static final int DEAD_LETTER = 2;
    private static final int UNAWAITED = 3;
    /** Has no event, and is reached when all before it have been. */
    private static final int POINT = 4;

    private static final int RETRIED_LETTER = 5;

    /** Marks the events that are expected, apart from those of any other broker on this engine. */
    final long tag = TAGS.incrementAndGet();

    final Watchers watchers = new Watchers();
    final BlindCopies blindCopies = new BlindCopies();

    private final BrokerCore core;
    private final RingReader reader;
    private final Arrival arrival = new Arrival();
    private final LongArrayQueue expected = new LongArrayQueue(Long.MIN_VALUE);
    private final Registry<Confirms> confirms = new Registry<>();
    private long position;
    private long refusedInProcess;
    private long lastStoredDurably = RecordLog.NONE;
    private boolean ownEventsUnread;
    private boolean concernedClients;
    private boolean closing;

    Arrivals(BrokerCore core, Runnable wake) {
        this.core = core;
        reader = core.engine.openReader("wire server", wake);
        position = reader.position();
    }

    Destination newDestination(Queue queue, boolean mustBeRecorded) {
        return reader.newDestination(queue.name, queue, mustBeRecorded);
    }

    /** Returns the sequence up to which every event is in its queues. */
    long position() {
        return position;
    }

    int register(Confirms session) {
        return confirms.add(session);
    }

    void unregister(int id) {
        confirms.remove(id);
    }

    /** Notes an event that has gone to the inlet, and whether a header has been staged for it in {@link #blindCopies}. */
    void onCommitted(boolean blind) {
        ownEventsUnread = true;
        if (blind) {
            blindCopies.commit();
        }
    }

    void expectPublish(Confirms session, boolean numbered) {
        session.onSent();
        expect(session.id, numbered ? NUMBERED : PART);
    }

    /** Notes a tagged publish whose outcome no session waits for. */
    void expectUnawaited() {
        expect(0, UNAWAITED);
    }

    void expectPoint(Confirms session) {
        session.onSent();
        expect(session.id, POINT);
    }

    /** Notes a dead letter, whose old queue holds it at this place unless that is {@link Contents#NONE}. */
    void expectDeadLetter(long place) {
        expect(place, DEAD_LETTER);
    }

    void expectRetriedLetter(long place) {
        expect(place, RETRIED_LETTER);
    }

    /** Returns one of the destinations of the event that the inlet is routing, if that is a queue of this broker. */
    @Nullable
    Queue routedQueue(int index) {
        return (Queue) core.inlet.attachment(index, reader);
    }

    /** Returns the sequence of the last event that a queue has stored to outlast a restart. */
    long lastStoredDurably() {
        return lastStoredDurably;
    }

    boolean hasOwnEventsUnread() {
        return ownEventsUnread;
    }

    boolean isSettled() {
        return !ownEventsUnread && expected.isEmpty();
    }

    /** Tells whether any event since the last call went to a queue or was waited for. */
    boolean takeConcernedClients() {
        boolean result = concernedClients;
        concernedClients = false;
        return result;
    }

    /** Tells whether the ring is left unread for want of memory. A closing engine adds no more, and waits for this. */
    boolean isHeldBack() {
        return core.storage.isMemoryExhausted(core.deadLetters.awaitingRing()) && !core.engine.isClosing() && !closing;
    }

    /** Sends what has been published, and reads all that is in the ring now. Returns whether all was sent. */
    boolean read() {
        boolean flushed = !ownEventsUnread || core.inlet.flush();
        long last = core.engine.lastSequence();
        int count = 1;
        while (position < last && count > 0 && !isHeldBack()) {
            count = reader.poll(this, EVENTS_PER_POLL);
            position = reader.position();
        }
        if (flushed && position >= last) {
            concernedClients |= ownEventsUnread;
            ownEventsUnread = false;
            reachPoints();
        }
        return flushed;
    }

    /** Reads what was published before the broker closes, however short memory is, since no later broker will. */
    void readLast() {
        closing = true;
        long last = core.engine.lastSequence();
        long start = System.nanoTime();
        do {
            read(); // again only if a publisher has claimed a slot and has yet to fill it
        } while (position < last && System.nanoTime() - start < LAST_READ_NANOS);
    }

    boolean wakeOnNextEvent() {
        return reader.wakeOnNextEvent();
    }

    void close() {
        reader.close();
    }

    @Override
    public void onEvent(EventView event, Matches matches) {
        core.ledger.onTraffic(event.size());
        watchers.show(event);
        if (matches.tag() != tag) {
            enqueue(event, matches, PUBLISHED);
            return;
        }
        reachPoints();
        long next = expected.pollLong();
        int kind = kindOf(next);
        if (kind == DEAD_LETTER || kind == RETRIED_LETTER) {
            Admission letter = core.deadLetters.beginArrival(next >> KIND_BITS, kind == RETRIED_LETTER);
            core.deadLetters.endArrival(enqueue(event, matches, letter) && matches.count() > 0);
            return;
        }
        boolean accepted = enqueue(event, matches, PUBLISHED);
        if (kind <= PART) {
            Confirms session = confirms.get((int) (next >> KIND_BITS));
            if (arrival.storedDurably || arrival.properties.isPersistent()) {
                session.onRoutedNeedingSync();
            }
            session.onRouted(kind == NUMBERED, accepted);
        }
    }

    private boolean enqueue(EventView event, Matches matches, Admission admission) {
        boolean accepted = true;
        boolean wrapped = false;
        boolean blind = (event.flags() & EventFlags.BLIND_COPIES) != 0 && matches.tag() == tag;
        Field blindKeys = blind ? blindCopies.take() : null;
        try {
            for (int i = 0, count = matches.count(); i < count; i++) {
                if (matches.attachment(i) instanceof Queue queue) {
                    if (!wrapped) {
                        arrival.wrap(event, core.ledger.records(event, matches), i + 1 < count);
                        if (blindKeys != null) {
                            arrival.addBlindCopies(blindKeys);
                        }
                        wrapped = true;
                        concernedClients = true;
                    }
                    if (!admission.offer(queue, arrival)) {
                        accepted = false;
                        onRefused(event, queue);
                    }
                }
            }
            if (!wrapped && matches.tag() == tag) {
                arrival.wrap(event, false, false);
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.log(ERROR, "could not queue " + PeerText.forLog(event), e);
            accepted = false;
        }
        if (wrapped && arrival.storedDurably) {
            lastStoredDurably = event.sequence();
        }
        core.storage.finish(arrival);
        return accepted;
    }

    /** A network publisher learns of a refusal from its confirm, and one in this process from the engine. */
    private void onRefused(EventView event, Queue queue) {
        if ((event.flags() & EventFlags.FROM_BROKER) != 0) {
            return;
        }
        if (Long.bitCount(++refusedInProcess) == 1) {
            LOG.log(
                    WARNING,
                    "{0} has refused an event that was published in process ({1} refused so far)",
                    PeerText.forLog(queue),
                    refusedInProcess);
        }
        core.engine.reportRefusal(event, queue.name);
    }

    private void reachPoints() {
        while (!expected.isEmpty() && kindOf(expected.peekLong()) == POINT) {
            confirms.get((int) (expected.pollLong() >> KIND_BITS)).onRouted(true, true);
            concernedClients = true;
        }
    }

    private void expect(long subject, int kind) {
        expected.addLong(subject << KIND_BITS | kind);
    }

    private static int kindOf(long expectation) {
        return (int) expectation & ((1 << KIND_BITS) - 1);
    }
}
