package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.loop.Lifecycle;
import io.turnout.broker.internal.loop.TimeSlice;
import io.turnout.broker.internal.loop.Timers;
import io.turnout.broker.internal.model.DefinitionTables;
import io.turnout.broker.internal.model.ExchangeEntry;
import io.turnout.broker.internal.model.Names;
import io.turnout.broker.internal.model.QueueSettings;
import io.turnout.broker.internal.model.Resource;
import io.turnout.broker.internal.store.Arrival;
import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.EntryReader;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.broker.internal.store.Storage;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.MessageSelector;
import io.turnout.broker.spi.QueueStatus;
import io.turnout.broker.spi.ReplyCode;
import io.turnout.engine.Binding;
import io.turnout.engine.Exchange;
import io.turnout.engine.spi.Bounded;
import io.turnout.engine.spi.Destination;
import io.turnout.engine.spi.RingReader;
import io.turnout.journal.spi.RecordLog;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A queue or a stream: what arrives, what leaves, and when. Who gets it is up to its {@link Consumers}. */
public final class Queue extends Resource implements Bounded {
    /** What an arrival or a get discards by itself, which is enough to keep pace. The queue's own task does the rest. */
    private static final int DISCARDS_AT_ONCE = 16;

    private static final int DELETION_STEPS = 32;

    public final QueueSettings settings;
    public final Contents contents;
    public final Consumers consumers;
    final Destination destination;
    public final Tally tally = new Tally();

    /** The only client that may use this queue, if it is exclusive. */
    public final @Nullable QueueOwner owner;

    private final Binding byName;
    private final QueueTable table;
    private final Persistence persistence;
    private final Timers.Timer timer;
    private final DeadLetters deadLetters;
    private final Lifecycle lifecycle;

    public long unacked;
    /** Its {@code at-least-once} dead letters that have yet to be taken. */
    public long heldLetters;

    private @Nullable WaitingLetters waitingLetters;
    /** The lines of letters that wait for room here, in the order of their turns. */
    private @Nullable ArrayDeque<LetterLine> owedLetters;

    boolean awaitsDeadLetters;

    /** Chooses what this queue stores, if it stands for one subscription. */
    private @Nullable Selection selection;

    private boolean goesWhenUnused;
    private boolean hasDeadlines;
    private boolean deleted;
    private long leaseEndMillis = Arrival.FOR_EVER;

    private long heldLetterBytes;

    private boolean hasUnsyncedCounts;
    private long countsTicket = RecordLog.NONE;

    /** The contents have an id if the queue outlasts a restart, and may hold recovered entries. */
    Queue(
            QueueTable table,
            String name,
            QueueSettings settings,
            @Nullable QueueOwner owner,
            Contents contents,
            RingReader reader,
            Persistence persistence,
            Timers timers,
            Dispatcher dispatcher,
            DeadLetters deadLetters,
            Lifecycle lifecycle) {
        super(table.host, name);
        this.table = table;
        this.persistence = persistence;
        this.deadLetters = deadLetters;
        this.lifecycle = lifecycle;
        this.settings = settings;
        this.owner = owner;
        this.contents = contents;
        consumers = new Consumers(this, dispatcher);
        timer = timers.newTimer(this::onTimer);
        definitionId = contents.id();
        goesWhenUnused = settings.autoDelete;
        contents.belongTo(
                this,
                settings.maxBytes != QueueSettings.UNLIMITED,
                settings.stream,
                settings.deadLetterExchange != null && settings.deadLetterKey == null);
        destination = reader.newDestination(name, this, definitionId != 0);
        byName = destination.bind(host.nameless, name, Map.of());
        renewLease();
    }

    /** Returns the queue that has an entry at this place. */
    public static Queue holding(Storage storage, long place) {
        return (Queue) storage.contentsOf(place).owner();
    }

    public QueueStatus status() {
        return new QueueStatus(name, readyCount(), consumers.count());
    }

    public int readyCount() {
        return (int) Math.min(Integer.MAX_VALUE, contents.readyCount());
    }

    public boolean isDeleted() {
        return deleted;
    }

    @Override
    public boolean hasRoom(int messages, long bodyBytes) {
        return hasRoomForLetters(heldLetters + messages, heldLetterBytes + bodyBytes);
    }

    /** This queue's own waiting letters do not count here, or queues that dead-letter into each other could wait for ever. */
    boolean hasRoomForLetters(long messages, long bodyBytes) {
        return !settings.refusesOverflow || !exceedsLimits(messages, bodyBytes);
    }

    /** Tells whether a message of this size would be taken if the queue were empty. */
    @Override
    public boolean couldEverHold(long bodyBytes) {
        return !settings.refusesOverflow || (settings.maxLength > 0 && bodyBytes <= settings.maxBytes);
    }

    void holdLetters(int letters, long bodyBytes) {
        heldLetters += letters;
        heldLetterBytes += bodyBytes;
    }

    WaitingLetters waitingLetters() {
        if (waitingLetters == null) {
            waitingLetters = new WaitingLetters(this);
        }
        return waitingLetters;
    }

    ArrayDeque<LetterLine> owedLetters() {
        if (owedLetters == null) {
            owedLetters = new ArrayDeque<>();
        }
        return owedLetters;
    }

    boolean isOwedLetters() {
        return owedLetters != null && !owedLetters.isEmpty();
    }

    void offerRoom() {
        if (isOwedLetters() && hasRoomForLetters(1, 0)) {
            deadLetters.schedule(owedLetters().element());
        }
    }

    @Nullable
    ExchangeEntry deadLetterExchange() {
        return settings.deadLetterExchange == null ? null : host.findExchange(settings.deadLetterExchange);
    }

    /** Has the queue store only what a selector accepts, or with null everything. */
    public void select(@Nullable MessageSelector next) {
        String source = next == null ? null : next.source();
        if (Objects.equals(
                source, selection == null ? null : selection.selector().source())) {
            return;
        }
        if (consumers.count() > 0) {
            throw new BrokerException(ReplyCode.ACCESS_REFUSED, this + " is in use with another selector");
        }
        setSelector(next);
        if (isKept()) {
            persistence.redefine(definitionId, DefinitionTables.ofQueue(host, name, settings, source));
        }
    }

    /**
     * Takes a message from the ring. Returns false if the queue is full and refuses it.
     *
     * @param roomIsAssured whether the caller has seen to the room, as for a dead letter that has waited for it
     */
    boolean offer(Arrival arrival, boolean roomIsAssured) {
        if (deleted) {
            return true; // its last bindings are on their way out
        }
        if (!roomIsAssured && !hasRoom(1, arrival.message.body.length())) {
            boolean wanted = selects(arrival);
            if (wanted) {
                refuse(arrival);
            }
            return !wanted;
        }
        if (settings.deadLetterExchange != null) {
            deadLetters.onArrival(arrival.message.body.length());
        }
        tally.published++;
        if ((contents.readyCount() > 0 || settings.stream || !consumers.handOver(arrival)) && selects(arrival)) {
            enqueue(arrival);
        }
        return true;
    }

    /** Tells whether a message that waits here a little can neither expire nor be pushed out. */
    boolean keepsUntilDelivered(Arrival arrival) {
        return Math.min(settings.ttlMillis, arrival.ttlMillis()) == Arrival.FOR_EVER
                && Math.min(settings.maxLength, settings.maxBytes) == QueueSettings.UNLIMITED;
    }

    /** Adds a held entry, and returns its place. */
    long store(Arrival arrival) {
        long ttl = settings.stream ? settings.ttlMillis : Math.min(settings.ttlMillis, arrival.ttlMillis());
        hasDeadlines |= ttl != Arrival.FOR_EVER;
        return contents.add(
                arrival,
                Math.min(arrival.properties().priority(), settings.maxPriority),
                isKept()
                        && (settings.keepsEverything()
                                || arrival.isKeptRegardless
                                || arrival.properties().isPersistent()),
                ttl == Arrival.FOR_EVER ? ttl : timer.nowMillis() + ttl);
    }

    /** Makes a held entry ready again, where it was. The server's own stop does not count against its delivery limit. */
    public void requeue(long place) {
        if (deleted) {
            remove(place);
        } else if (settings.quorum && !lifecycle.isShuttingDown() && countReturn(place) > settings.deliveryLimit) {
            discard(place, Death.DELIVERY_LIMIT);
        } else {
            contents.makeReady(place, true);
            consumers.dispatchAgain();
        }
    }

    /** Dead-letters a held entry if the queue says where to, and otherwise removes it. */
    public void discard(long place, Death reason) {
        if (settings.deadLetterExchange == null || deleted) {
            remove(place);
        } else {
            contents.setDeath(place, reason.code, null);
            deadLetters.add(this, place);
        }
    }

    /** Removes a held entry, and tells whether that went to the journal. */
    public boolean remove(long place) {

        return contents.remove(place);
    }

    /**
     * Tells whether an entry need not wait. A delivery count is shown only once it is synced, so that no crash takes it back; but
     * a journal in trouble must not stop consumers.
     */
    public boolean mayDeliver(long place) {
        if (isOverdue(place)) {
            return false; // until there is room for its dead letter
        }
        if (settings.quorum && contents.deliveryCount(place) > 0 && isKept()) {
            if (hasUnsyncedCounts) {
                hasUnsyncedCounts = false;
                countsTicket = persistence.requestSync(RecordLog.NONE);
            }
            return persistence.isSynced(RecordLog.NONE, countsTicket) || persistence.shortage() != null;
        }
        return true;
    }

    /** Discards a ready entry if its time is up and there is room for its dead letter, and tells whether it did. */
    public boolean expireIfDue(long place) {
        if (!isOverdue(place) || (settings.deadLetterExchange != null && !deadLetters.admitsExpired(this))) {
            return false;
        }
        contents.take(place);
        discard(place, Death.EXPIRED);
        return true;
    }

    /** Takes a slice of dropping, delivering and expiring, and tells whether there is more. */
    boolean dispatch(TimeSlice slice) {
        if (deleted) {
            return false;
        }
        long before = contents.readyCount();
        boolean withinLimits = dropOverflow(slice.left());
        slice.spend(before - contents.readyCount());
        boolean more = withinLimits && consumers.serve(slice);
        long most = Math.max(DISCARDS_AT_ONCE, slice.left());
        long expired = expire(most);
        slice.spend(expired);
        return more || expired == most;
    }

    /** Discards what has expired at the front, which as in RabbitMQ is the only place where it is looked for. */
    public void expire() {
        if (expire(DISCARDS_AT_ONCE) == DISCARDS_AT_ONCE) {
            consumers.dispatchSoon();
        }
    }

    /** Returns how many it has discarded. */
    private long expire(long most) {
        long count = 0;
        for (int priority = 0; hasDeadlines && priority < contents.laneCount(); priority++) {
            long head = contents.head(priority);
            while (head >= 0 && expireIfDue(head)) {
                if (++count == most) {
                    return count;
                }
                head = contents.head(priority);
            }
            if (head == Contents.NOT_YET) {
                consumers.dispatchWhenReady();
            } else if (head != Contents.NONE && !(awaitsDeadLetters && isOverdue(head))) {
                wakeBy(contents.deadline(head));
            }
        }
        offerRoom();
        return count;
    }

    private void onTimer() {
        if (leaseEndMillis <= timer.nowMillis()) {
            delete();
        } else {
            expire();
            wakeBy(leaseEndMillis);
        }
    }

    /** Has the queue store what a selector from the journal accepts, or with null everything. */
    public void restoreSelector(@Nullable String source) {
        setSelector(source == null ? null : StoredSelectors.parse(this, source));
    }

    /**
     * Starts a queue that records have built: its lease, its limits, its expiry, and the letters that had died.
     *
     * @param maybeDelivered whether any may have been delivered without the journal's knowing
     */
    public void takeOver(boolean maybeDelivered) {
        EntryReader.finish(contents, maybeDelivered, place -> deadLetters.add(this, place));
        renewLease();
        hasDeadlines = true;
        dropOverflow(); // what was delivered and unsettled at a crash has come back
        expire();
    }

    /** Starts the time after which an unused queue is deleted again from now, or stops it while there is a consumer. */
    public void renewLease() {
        if (settings.expiresMillis != QueueSettings.UNLIMITED) {
            leaseEndMillis = consumers.count() > 0 ? Arrival.FOR_EVER : timer.nowMillis() + settings.expiresMillis;
            wakeBy(leaseEndMillis);
        }
    }

    void onLastConsumerGone() {
        if (goesWhenUnused && !lifecycle.isShuttingDown()) {
            delete();
        } else {
            renewLease();
        }
    }

    public void makeTemporary() {
        goesWhenUnused = true;
        host.makeTransient(this);
        contents.stopRecording();
    }

    public int purge() {
        int count = readyCount();
        contents.purge();
        if (heldLetters > 0) {
            deadLetters.onPurged(waitingLetters());
        }
        offerRoom();
        return count;
    }

    /** Returns how many ready messages went with the queue. Held ones go when they are settled. */
    public int delete() {
        if (deleted) {
            return 0;
        }
        deleted = true;
        byName.close(); // its other bindings may take many turns
        table.remove(this);
        contents.stopRecording();
        timer.cancel();
        if (owner != null) {
            owner.onDeleted(this);
        }
        return purge();
    }

    @Override
    public boolean dismantle(TimeSlice slice) {
        if (consumers.cancelAll(slice) || super.dismantle(slice)) {
            return true;
        }
        slice.spend(DELETION_STEPS);
        destination.close();
        return false;
    }

    @Override
    public Binding bindTo(Exchange source, String pattern, Map<String, ?> arguments) {
        return destination.bind(source, pattern, arguments);
    }

    @Override
    public boolean isKept() {
        return definitionId != 0;
    }

    @Override
    public String toString() {
        return host.describe(Names.QUEUE, name);
    }

    private boolean isOverdue(long place) {
        return hasDeadlines && contents.deadline(place) <= timer.nowMillis();
    }

    private void wakeBy(long millis) {
        if (!deleted) {
            timer.fireBy(millis);
        }
    }

    private void enqueue(Arrival arrival) {
        contents.makeReady(store(arrival), false);
        consumers.onArrival(arrival.message.body.length());
        dropOverflow();
        if (hasDeadlines) {
            expire();
        }
    }

    private void refuse(Arrival arrival) {
        if (settings.deadLettersRefused) {
            deadLetters.onArrival(arrival.message.body.length());
            discard(store(arrival), Death.MAXLEN);
        }
    }

    /** Discards from the front some of what exceeds the limits, and tells whether the queue is now within them. */
    public boolean dropOverflow() {
        return dropOverflow(DISCARDS_AT_ONCE);
    }

    private boolean dropOverflow(long most) {
        for (long count = 0; !settings.refusesOverflow && exceedsLimits(0, 0); count++) {
            if (count == most) {
                consumers.dispatchSoon();
                return false;
            }
            long head = contents.head();
            if (head == Contents.NOT_YET) {
                consumers.dispatchWhenReady();
                return false;
            }
            contents.take(head);
            discard(head, Death.MAXLEN);
        }
        return true;
    }

    private boolean exceedsLimits(long moreMessages, long moreBytes) {
        return contents.readyCount() + moreMessages > settings.maxLength
                || contents.readyBytes() + moreBytes > settings.maxBytes;
    }

    private int countReturn(long place) {
        hasUnsyncedCounts = true;
        return contents.countDelivery(place);
    }

    private void setSelector(@Nullable MessageSelector selector) {
        selection = selector == null ? null : new Selection(selector, new Envelope(this));
    }

    private boolean selects(Arrival arrival) {
        return selection == null || selection.selector().test(selection.view().wrap(arrival.message, 0, false));
    }

    private record Selection(MessageSelector selector, Envelope view) {}
}
