package io.turnout.broker.internal;

import io.turnout.broker.internal.store.Arrival;
import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.MessageSelector;
import io.turnout.broker.spi.QueueStatus;
import io.turnout.broker.spi.ReplyCode;
import io.turnout.engine.Binding;
import io.turnout.engine.Exchange;
import io.turnout.engine.spi.Bounded;
import io.turnout.engine.spi.Destination;
import io.turnout.journal.spi.RecordLog;
import java.util.Map;
import java.util.Objects;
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

    /** Chooses what this queue stores, if it stands for one subscription. */
    @Nullable
    MessageSelector selector;

    long unacked;
    /** Its {@code at-least-once} dead letters that have yet to be taken. */
    long deadLetters;

    @Nullable
    WaitingLetters waitingLetters;

    long timerMillis = Arrival.FOR_EVER;
    boolean awaitsDispatch;
    boolean awaitsJournal;

    private boolean goesWhenUnused;
    private boolean hasMortals;
    private boolean deleted;
    private long leaseEndMillis = Arrival.FOR_EVER;

    // Room under the limits that is kept for dead letters.
    private long reservedMessages;
    private long reservedBytes;

    private boolean hasUnsyncedCounts;
    private long countsTicket = RecordLog.NONE;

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
        contents.belongTo(
                this,
                settings.maxBytes != QueueSettings.UNLIMITED,
                settings.stream,
                settings.deadLetterExchange != null && settings.deadLetterKey == null);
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
        return !settings.refusesOverflow || !exceedsLimits(reservedMessages + messages, reservedBytes + bodyBytes);
    }

    /** Keeps room under the limits, or with negative numbers gives it back. */
    void reserve(int messages, long bodyBytes) {
        reservedMessages += messages;
        reservedBytes += bodyBytes;
        if (messages < 0) {
            offerRoom();
        }
    }

    @Nullable
    ExchangeEntry deadLetterExchange() {
        return settings.deadLetterExchange == null ? null : host.findExchange(settings.deadLetterExchange);
    }

    @Nullable
    String selectorSource() {
        return selector == null ? null : selector.source();
    }

    /** Has the queue store only what a selector accepts, or with null everything. */
    void select(@Nullable MessageSelector next) {
        if (Objects.equals(next == null ? null : next.source(), selectorSource())) {
            return;
        }
        if (consumers.count() > 0) {
            throw new BrokerException(ReplyCode.ACCESS_REFUSED, this + " is in use with another selector");
        }
        selector = next;
        core.ledger.redefine(this);
    }

    /** Takes a message from the ring. Returns false if the queue is full and refuses it. */
    boolean offer(Arrival arrival) {
        if (hasRoom(1, arrival.message.body.length())) {
            accept(arrival);
            return true;
        }
        if (!selects(arrival)) {
            return true;
        }
        core.refused++;
        if (settings.deadLettersRefused) {
            core.deadLetters.onArrival();
            discard(store(arrival), Death.MAXLEN);
        }
        return false;
    }

    /** Takes a message from the ring that there is room for. */
    void accept(Arrival arrival) {
        if (settings.deadLetterExchange != null) {
            core.deadLetters.onArrival();
        }
        tally.published++;
        if ((contents.readyCount() == 0 && !settings.stream && consumers.handOver(arrival)) || !selects(arrival)) {
            return;
        }
        long place = store(arrival);
        contents.makeReady(place, false);
        consumers.onArrival();
        dropOverflow();
        if (hasMortals) {
            expire();
        }
    }

    /** Adds a held entry, and returns its place. */
    long store(Arrival arrival) {
        long ttl = settings.stream ? settings.ttlMillis : Math.min(settings.ttlMillis, arrival.ttlMillis());
        hasMortals |= ttl != Arrival.FOR_EVER;
        return contents.add(
                arrival,
                Math.min(arrival.properties.priority(), settings.maxPriority),
                isKept()
                        && (settings.keepsEverything()
                                || arrival.isKeptRegardless
                                || arrival.properties.isPersistent()),
                ttl == Arrival.FOR_EVER ? ttl : core.nowMillis() + ttl);
    }

    /** Makes a held entry ready again, where it was. The server's own stop does not count against its delivery limit. */
    void requeue(long place) {
        if (deleted) {
            remove(place);
        } else if (settings.quorum && !core.isShuttingDown() && countReturn(place) > settings.deliveryLimit) {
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
            core.deadLetters.add(this, place, reason);
        }
    }

    /** Removes a held entry, and tells whether that went to the journal. */
    boolean remove(long place) {

        return contents.remove(place);
    }

    /**
     * Returns an entry's message to be delivered, as {@link Contents#load} does. A delivery count is shown only once it is
     * synced, so that no crash takes it back; but a journal in trouble must not stop consumers.
     */
    @Nullable
    Message loadToDeliver(long place) {
        if (settings.quorum && contents.deliveryCount(place) > 0 && isKept()) {
            if (hasUnsyncedCounts) {
                hasUnsyncedCounts = false;
                countsTicket = core.ledger.requestSync(RecordLog.NONE);
            }
            if (!core.ledger.isSynced(RecordLog.NONE, countsTicket) && core.ledger.shortage() == null) {
                return null;
            }
        }
        return contents.load(place);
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
        offerRoom();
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
        dropOverflow(); // what was delivered and unsettled at a crash has come back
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
        contents.purge();
        core.deadLetters.retries.onPurged(this);
        offerRoom();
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

    private boolean exceedsLimits(long moreMessages, long moreBytes) {
        return contents.readyCount() + moreMessages > settings.maxLength
                || contents.readyBytes() + moreBytes > settings.maxBytes;
    }

    private int countReturn(long place) {
        hasUnsyncedCounts = true;
        return contents.countDelivery(place);
    }

    private boolean selects(Arrival arrival) {
        return selector == null || selector.test(core.selected.wrap(arrival.message, 0, false));
    }

    private void offerRoom() {
        if (waitingLetters != null) {
            core.deadLetters.retries.onRoom(waitingLetters);
        }
    }
}
