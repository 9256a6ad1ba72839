package io.turnout.broker.internal.queue;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.WARNING;

import io.turnout.broker.PeerText;
import io.turnout.broker.internal.store.Arrival;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.broker.internal.store.Storage;
import io.turnout.engine.properties.Field;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.Matches;
import io.turnout.engine.spi.RingReader;
import io.turnout.journal.spi.RecordLog;

/** Reads the ring into the queues, and tells those who wait for an event what has become of it. */
public final class Arrivals implements RingReader.Visitor {
    private static final System.Logger LOG = System.getLogger(Arrivals.class.getName());
    private static final int EVENTS_PER_POLL = 512;
    private static final long LAST_READ_NANOS = 1_000_000_000;

    public final Watchers watchers = new Watchers();

    private final EngineAccess engine;
    private final RingReader reader;
    private final OwnEvents own;
    private final Storage storage;
    private final Persistence persistence;
    private final DeadLetters deadLetters;
    private final Counters counters;
    private final Arrival arrival = new Arrival();
    private long position;
    private long refusedInProcess;
    private long lastStoredDurably = RecordLog.NONE;
    private boolean concernedClients;
    private boolean closing;

    public Arrivals(
            EngineAccess engine,
            RingReader reader,
            OwnEvents own,
            Storage storage,
            Persistence persistence,
            DeadLetters deadLetters,
            Counters counters) {
        this.engine = engine;
        this.reader = reader;
        this.own = own;
        this.storage = storage;
        this.persistence = persistence;
        this.deadLetters = deadLetters;
        this.counters = counters;
        position = reader.position();
    }

    /** Returns the sequence up to which every event is in its queues. */
    public long position() {
        return position;
    }

    int ringSize() {
        return engine.ringSize();
    }

    /** Returns the sequence of the last event that a queue has stored to outlast a restart. */
    public long lastStoredDurably() {
        return lastStoredDurably;
    }

    /** Tells whether any event since the last call went to a queue or was waited for. */
    public boolean takeConcernedClients() {
        boolean result = concernedClients;
        concernedClients = false;
        return result;
    }

    /** Tells whether the ring is left unread for want of memory. A closing engine adds no more, and waits for this. */
    public boolean isHeldBack() {
        return storage.isMemoryExhausted() && !deadLetters.awaitsRing() && !engine.isClosing() && !closing;
    }

    /** Sends what has been published, and reads all that is in the ring now. Returns whether all was sent. */
    public boolean read() {
        boolean flushed = own.flush();
        long last = engine.lastSequence();
        int count = 1;
        deadLetters.pollRing();
        while (position < last && count > 0 && !isHeldBack()) {
            count = reader.poll(this, EVENTS_PER_POLL);
            position = reader.position();
            deadLetters.pollRing();
        }
        if (flushed && position >= last) {
            concernedClients |= own.hasUnread();
            own.onAllRead();
            concernedClients |= own.reachConfirmPoints();
        }
        return flushed;
    }

    /** Passes over what is in the ring, for a broker whose queues take no events yet. Tells whether that was all. */
    public boolean skip() {
        long last = engine.lastSequence();
        while (position < last && reader.poll((event, matches) -> {}, EVENTS_PER_POLL) > 0) {
            position = reader.position();
        }
        return position >= last;
    }

    /** Reads what was published before the broker closes, however short memory is, since no later broker will. */
    public void readLast(long last) {
        closing = true;
        long start = System.nanoTime();
        do {
            read(); // again only if a publisher has claimed a slot and has yet to fill it
        } while (position < last && System.nanoTime() - start < LAST_READ_NANOS);
    }

    public boolean wakeOnNextEvent() {
        return reader.wakeOnNextEvent();
    }

    @Override
    public void onEvent(EventView event, Matches matches) {
        persistence.onTraffic(event.size());
        watchers.show(event, matches);
        if (matches.tag() != own.tag) {
            if (matches.tag() != own.letterTag) {
                enqueue(event, matches);
            }
            return;
        }
        concernedClients |= own.reachConfirmPoints();
        long next = own.next();
        OwnEvents.Kind kind = OwnEvents.kindOf(next);
        boolean accepted = enqueue(event, matches);
        if (kind != OwnEvents.Kind.UNAWAITED) {
            PublishOutcomes session = own.sessionOf(next);
            if (arrival.storedDurably || arrival.properties().isPersistent()) {
                session.onRoutedNeedingSync();
            }
            session.onRouted(kind == OwnEvents.Kind.NUMBERED_PUBLISH, accepted);
        }
    }

    /** Calls from here to the socket are few, so that the JIT inlines them all. */
    private boolean enqueue(EventView event, Matches matches) {
        boolean accepted = true;
        boolean wrapped = false;
        boolean blind = (event.flags() & EventFlags.BLIND_COPIES) != 0 && matches.tag() == own.tag;
        Field blindKeys = blind ? own.blindCopies.take() : null;
        try {
            for (int i = 0, count = matches.count(); i < count; i++) {
                if (matches.attachment(i) instanceof Queue queue) {
                    if (!wrapped) {
                        arrival.wrap(event, persistence.records(event, matches), i + 1 < count);
                        if (blindKeys != null) {
                            arrival.addBlindCopies(blindKeys);
                        }
                        wrapped = true;
                        concernedClients = true;
                    }
                    if (!queue.offer(arrival, false)) {
                        accepted = false;
                        counters.refused++;
                        onRefused(event, queue);
                    }
                }
            }
            if (!wrapped && matches.tag() == own.tag) {
                arrival.wrap(event, false, false);
            }
        } catch (RuntimeException e) {
            LOG.log(ERROR, "could not queue " + PeerText.forLog(event), e);
            accepted = false;
        }
        if (wrapped && arrival.storedDurably) {
            lastStoredDurably = event.sequence();
        }
        storage.finish(arrival);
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
        engine.reportRefusal(event, queue.name);
    }
}
