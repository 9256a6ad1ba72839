package io.turnout.broker.internal;

import io.turnout.broker.internal.store.Arrival;
import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.spi.QueueStatus;
import io.turnout.engine.Binding;
import io.turnout.engine.Exchange;
import io.turnout.engine.spi.Bounded;
import io.turnout.engine.spi.Destination;
import java.util.Map;
import org.agrona.collections.Long2LongHashMap;
import org.jspecify.annotations.Nullable;

/** A queue or a stream: what arrives, what leaves, and when. Who gets it is up to its {@link Consumers}. */
final class Queue extends Resource implements Bounded {
    private static final int EXPIRIES_PER_TURN = 16_384;

    final BrokerCore core;
    final QueueSettings settings;
    final Contents contents;
    final Consumers consumers = new Consumers(this);
    final Backlogs.Stop stop = new Backlogs.Stop(this);
    final Destination destination;
    final Tally tally = new Tally();

    /** The only client that may use this queue, if it is exclusive. */
    final @Nullable BrokerClient owner;

    /** Orders the timers that are due together. */
    final long serial;

    long unacked;
    long timerMillis = Arrival.FOR_EVER;
    boolean awaitsDispatch;
    boolean awaitsJournal;

    private boolean goesWhenUnused;
    private boolean hasMortals;
    private boolean deleted;
    private long leaseEndMillis = Arrival.FOR_EVER;
    private @Nullable Long2LongHashMap returnsByPlace;

    /** The contents have an id if the queue outlasts a restart, and may hold recovered entries. */
    Queue(Host host, String name, QueueSettings settings, @Nullable BrokerClient owner, Contents contents) {
        super(host, name);
        core = host.core;
        this.settings = settings;
        this.owner = owner;
        this.contents = contents;
        serial = core.timers.nextSerial();
        definitionId = contents.id();
        goesWhenUnused = settings.autoDelete;
        contents.belongTo(this, settings.maxBytes != QueueSettings.UNLIMITED, settings.stream);
        destination = core.arrivals.newDestination(this, definitionId != 0);
        destination.bind(host.nameless, name, Map.of());
        renewLease();
    }

    QueueStatus status() {
        return new QueueStatus(name, readyCount(), consumers.count());
    }

    int readyCount() {
        return (int) Math.min(Integer.MAX_VALUE, contents.readyCount());
    }

    boolean isDeleted() {
        return deleted;
    }

    @Override
    public boolean hasRoom(int messages, long bodyBytes) {
        return !settings.refusesOverflow || !exceedsLimits(messages, bodyBytes);
    }

    /** Takes a message from the ring. Returns false if the queue is full and refuses it. */
    boolean offer(Arrival arrival) {
        if (settings.deadLetterExchange != null) {
            core.deadLetters.onArrival();
        }
        if (!hasRoom(1, arrival.message.body.length())) {
            if (settings.deadLettersRefused) {
                discard(store(arrival), Death.MAXLEN);
            }
            return false;
        }
        tally.published++;
        if (contents.readyCount() == 0 && !settings.stream && consumers.handOver(arrival)) {
            return true;
        }
        long place = store(arrival);
        contents.makeReady(place, false);
        consumers.onArrival();
        dropOverflow();
        if (hasMortals) {
            expire();
        }
        return true;
    }

    /** Adds a held entry, and returns its place. */
    long store(Arrival arrival) {
        long ttl = settings.stream ? settings.ttlMillis : Math.min(settings.ttlMillis, arrival.ttlMillis());
        hasMortals |= ttl != Arrival.FOR_EVER;
        return contents.add(
                arrival,
                Math.min(arrival.properties.priority(), settings.maxPriority),
                isKept() && (settings.keepsEverything() || arrival.properties.isPersistent()),
                ttl == Arrival.FOR_EVER ? ttl : core.nowMillis() + ttl);
    }

    /** Makes a held entry ready again, where it was. */
    void requeue(long place) {
        if (deleted) {
            remove(place);
        } else if (settings.quorum && countReturn(place) > settings.deliveryLimit) {
            discard(place, Death.DELIVERY_LIMIT);
        } else {
            contents.makeReady(place, true);
            consumers.onMoreReady();
            core.dispatcher.dispatchSoon(this);
        }
    }

    /** Dead-letters a held entry if the queue says where to, and otherwise removes it. */
    void discard(long place, Death reason) {
        if (settings.deadLetterExchange == null || deleted) {
            remove(place);
        } else {
            core.deadLetters.add(place, reason);
        }
    }

    /** Removes a held entry, and tells whether that went to the journal. */
    boolean remove(long place) {
        if (returnsByPlace != null) {
            returnsByPlace.remove(place);
        }
        return contents.remove(place);
    }

    /** Returns how often an entry of a quorum queue has been requeued. */
    long returnsOf(long place) {
        return returnsByPlace == null ? 0 : returnsByPlace.get(place);
    }

    /** Discards a ready entry if its time is up, and tells whether it was. */
    boolean expireIfDue(long place) {
        if (!hasMortals || contents.deadline(place) > core.nowMillis()) {
            return false;
        }
        contents.take(place);
        discard(place, Death.EXPIRED);
        return true;
    }

    /** Does a bounded round of deliveries. */
    void dispatch() {
        if (!deleted) {
            dropOverflow();
            consumers.serve();
            expire();
        }
    }

    /** Discards what has expired at the front, which as in RabbitMQ is the only place where it is looked for. */
    void expire() {
        int budget = EXPIRIES_PER_TURN;
        for (int priority = 0; hasMortals && priority < contents.laneCount(); priority++) {
            long head = contents.head(priority);
            while (head != Contents.NONE && budget-- > 0 && expireIfDue(head)) {
                head = contents.head(priority);
            }
            if (head != Contents.NONE) {
                core.timers.fireBy(this, contents.deadline(head));
            }
        }
    }

    void onTimer() {
        if (leaseEndMillis <= core.nowMillis()) {
            delete();
        } else {
            expire();
            core.timers.fireBy(this, leaseEndMillis);
        }
    }

    void onRecovered() {
        hasMortals = true;
        dropOverflow(); // what awaited dead-lettering at the stop has come back
        expire();
    }

    /** Starts the time after which an unused queue is deleted again from now, or stops it while there is a consumer. */
    void renewLease() {
        if (settings.expiresMillis != QueueSettings.UNLIMITED) {
            leaseEndMillis = consumers.count() > 0 ? Arrival.FOR_EVER : core.nowMillis() + settings.expiresMillis;
            core.timers.fireBy(this, leaseEndMillis);
        }
    }

    void onLastConsumerGone() {
        if (goesWhenUnused && !core.isShuttingDown()) {
            delete();
        } else {
            renewLease();
        }
    }

    void makeTemporary() {
        goesWhenUnused = true;
        core.ledger.forget(this);
        copyOfIncoming().forEach(core.ledger::forget);
    }

    int purge() {
        int count = readyCount();
        if (returnsByPlace != null) {
            returnsByPlace.keySet().removeIf(contents::isReady);
        }
        contents.purge();
        return count;
    }

    /** Returns how many ready messages went with the queue. Held ones go when they are settled. */
    int delete() {
        if (deleted) {
            return 0;
        }
        deleted = true;
        host.remove(this);
        leaveEngine();
        core.timers.cancel(this);
        if (owner != null) {
            owner.disown(this);
        }
        consumers.cancelAll();
        return purge();
    }

    void leaveEngine() {
        destination.close();
    }

    @Override
    Binding bindTo(Exchange source, String pattern, Map<String, ?> arguments) {
        return destination.bind(source, pattern, arguments);
    }

    @Override
    boolean isKept() {
        return definitionId != 0;
    }

    @Override
    public String toString() {
        return host.describe(Names.QUEUE, name);
    }

    private void dropOverflow() {
        while (!settings.refusesOverflow && exceedsLimits(0, 0)) {
            long head = contents.head();
            contents.take(head);
            discard(head, Death.MAXLEN);
        }
    }

    private boolean exceedsLimits(int moreMessages, long moreBytes) {
        return contents.readyCount() + moreMessages > settings.maxLength
                || contents.readyBytes() + moreBytes > settings.maxBytes;
    }

    private long countReturn(long place) {
        if (returnsByPlace == null) {
            returnsByPlace = new Long2LongHashMap(0);
        }
        long count = returnsByPlace.get(place) + 1;
        returnsByPlace.put(place, count);
        return count;
    }
}
