package io.turnout.broker.internal.session;

import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;

import io.turnout.broker.internal.loop.Scheduler;
import io.turnout.broker.internal.loop.Work;
import io.turnout.broker.internal.model.AckTimeout;
import io.turnout.broker.internal.queue.BlockedLinks;
import io.turnout.broker.internal.queue.Death;
import io.turnout.broker.internal.queue.Envelope;
import io.turnout.broker.internal.queue.Link;
import io.turnout.broker.internal.queue.Queue;
import io.turnout.broker.internal.queue.Tally;
import io.turnout.broker.internal.store.Arrival;
import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.internal.store.Registry;
import io.turnout.broker.internal.store.Storage;
import io.turnout.broker.spi.AckTimeoutListener;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Span;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Numbers a session's deliveries, and settles them. */
public final class Deliveries {
    /** The consumer of a delivery that was fetched with a get. */
    private static final int NO_CONSUMER = -1;

    private static final int ANY_CONSUMER = -2;

    private static final String DELIVERY_COUNT = "x-delivery-count";

    /** What becomes of a delivery. */
    enum Verdict {
        ACK,
        REQUEUE,
        DISCARD;

        static Verdict ofRejection(boolean requeue) {
            return requeue ? REQUEUE : DISCARD;
        }
    }

    final BlockedLinks overPrefetch = new BlockedLinks();
    public final Tally tally = new Tally();
    final Unsettled unsettled;

    private final Storage storage;
    private final DeliveryMeter meter;
    private final Confirms confirms;
    private final HeaderAdder headerAdder;
    private final Operations operations;
    private final Registry<QueueConsumer> consumers = new Registry<>();
    private @Nullable AckTimer timer;
    /** The queues that a long settlement has begun to requeue into, or null if there is none. */
    private @Nullable Set<Queue> paused;

    private long lastTag;
    public int prefetch = Integer.MAX_VALUE;
    private int withConsumers;
    private boolean reopened;
    private boolean turnIsOver;

    Deliveries(
            Storage storage,
            DeliveryMeter meter,
            Confirms confirms,
            HeaderAdder headerAdder,
            Operations operations,
            long nowMillis) {
        this.operations = operations;
        this.headerAdder = headerAdder;
        this.storage = storage;
        this.meter = meter;
        this.confirms = confirms;
        unsettled = new Unsettled(nowMillis, meter.spares);
    }

    int register(QueueConsumer consumer) {
        return consumers.add(consumer);
    }

    void unregister(int consumerId) {
        consumers.remove(consumerId);
    }

    void startTimer(AckTimers timers, BrokerSession session, boolean classicByDefault, AckTimeoutListener listener) {
        timer = timers.start(session, unsettled, classicByDefault, listener);
    }

    /** Counts a delivery that is about to be made, and gives it the header by which a quorum queue shows its returns. */
    void onDelivery(Queue queue, long place, Envelope envelope) {
        boolean again = envelope.redelivered();
        tally.onDelivered(again);
        queue.tally.onDelivered(again);
        meter.tally.onDelivered(again);
        // A count that a publisher sent along must not pass for this queue's.
        if (queue.settings.quorum && (again || headerAdder.hasHeader(envelope.properties(), DELIVERY_COUNT))) {
            addHeader(envelope, DELIVERY_COUNT, again ? queue.contents.deliveryCount(place) : 0);
        }
    }

    /** Notes how long a message that is delivered for the first time has taken. */
    void onFirstDelivery(Message message) {
        meter.latencies.onDelivery(message.recordedTimeNanos);
    }

    void addHeader(Envelope envelope, String name, long value) {
        envelope.changeProperties(headerAdder.withHeader(envelope.properties(), name, value));
    }

    void setPrefetch(int count) {
        prefetch = count > 0 ? count : Integer.MAX_VALUE;
        overPrefetch.release();
    }

    private boolean hasRoom() {
        return withConsumers < prefetch && meter.hasRoom(unsettled.count());
    }

    /** Tells whether a consumer may have a delivery. While others wait for room, each gets one in its turn. */
    boolean admitsDelivery() {
        return !turnIsOver && hasRoom();
    }

    /** Keeps a link until this session has room again, and it is that link's turn. */
    void block(Link link) {
        // A session that is over its share has room again when it settles some, and also when the others do.
        overPrefetch.add(link);
        if (hasRoom()) {
            releaseNext();
        } else if (withConsumers < prefetch) {
            meter.onOverBudget(this);
        }
    }

    /** Only the consumer that has waited longest, or the first queue to be served would take all the room every time. */
    private void releaseNext() {
        turnIsOver = false;
        overPrefetch.releaseFirst();
        if (!reopened) {
            reopened = true;
            meter.onReopened(this);
        }
    }

    void onMemoryFreed() {

        overPrefetch.release();
    }

    void releaseTheRest() {
        reopened = false;
        if (hasRoom()) {
            overPrefetch.release();
        }
    }

    /** Refuses a get, which unlike a consumer cannot be left waiting: its client could not acknowledge meanwhile. */
    void checkRoomToFetch() {
        if (!meter.hasRoom(unsettled.count())) {
            throw new BrokerException(
                    PRECONDITION_FAILED,
                    "the server has no memory for more unacknowledged deliveries, and this channel holds "
                            + unsettled.count());
        }
    }

    void close() {
        meter.forget(this);
        unsettled.close();
    }

    public int unsettledCount() {
        return unsettled.count();
    }

    Queue queueOf(long place) {
        return Queue.holding(storage, place);
    }

    long nextTag() {
        return ++lastTag;
    }

    /** Numbers a delivery of a get that must be settled. */
    long addFetched(Queue queue, long place) {
        return add(queue, place, NO_CONSUMER, AckTimeout.UNSET);
    }

    /** Numbers a delivery that must be settled, within the consumer's timeout if it has one. */
    long add(Queue queue, long place, int consumerId, long timeoutMillis) {
        long deadline = timer == null ? Arrival.FOR_EVER : timer.start(queue.settings, timeoutMillis);
        unsettled.add(++lastTag, place, consumerId, deadline);
        if (consumerId != NO_CONSUMER) {
            withConsumers++;
            turnIsOver = !overPrefetch.isEmpty();
        }
        meter.addUnsettled(1);
        return lastTag;
    }

    /** Settles deliveries now, or with a transaction reserves them for it. */
    void settle(long tag, Span span, Verdict verdict, @Nullable BufferedTransaction transaction) {
        boolean all = tag == 0 && span == Span.SESSION;
        int last = all ? unsettled.end() - 1 : unsettled.find(tag);
        if (!all && (last == Unsettled.ABSENT || !unsettled.isOpen(last))) {
            throw new BrokerException(PRECONDITION_FAILED, "unknown delivery tag " + Long.toUnsignedString(tag));
        }
        int first = span == Span.ONE ? last : unsettled.first();
        int consumerId = span == Span.CONSUMER ? unsettled.consumerId(last) : ANY_CONSUMER;
        if (last - first > Scheduler.CLIENT_QUANTUM) {
            operations.perform(new Settlement(this, unsettled.tag(last), consumerId, verdict, transaction));
            return;
        }
        operations.spend(last - first + 1);
        for (int index = first; index <= last; index++) {
            settleIfHeldBy(index, consumerId, verdict, transaction);
        }
        unsettled.trim();
    }

    /** Returns the work of requeueing all that is unsettled. */
    Work requeueAll() {
        return new Settlement(this, Long.MAX_VALUE, ANY_CONSUMER, Verdict.REQUEUE, null);
    }

    void settleIfHeldBy(int index, int consumerId, Verdict verdict, @Nullable BufferedTransaction transaction) {
        if (!unsettled.isOpen(index) || (consumerId != ANY_CONSUMER && unsettled.consumerId(index) != consumerId)) {
            return;
        }
        if (transaction == null) {
            settleAt(index, verdict);
        } else {
            unsettled.setReserved(index, true);
            transaction.addSettlement(unsettled.tag(index), verdict);
        }
    }

    /** Keeps the order of a requeue that takes several slices: no queue delivers between its first message and the last of all. */
    void pauseQueuesOnRequeue() {
        if (paused == null) {
            paused = new LinkedHashSet<>();
        }
    }

    void resumeQueues() {
        if (paused != null) {
            paused.forEach(queue -> queue.consumers.resume());
            paused = null;
        }
    }

    /** Ends a transaction's reservation, with a verdict or, for a rollback, with none. */
    void endReservation(long tag, @Nullable Verdict verdict) {
        int index = unsettled.find(tag);
        if (verdict == null) {
            unsettled.setReserved(index, false);
            if (timer != null) {
                timer.fireBy(unsettled.deadline(index));
            }
        } else {
            settleAt(index, verdict);
            unsettled.trim();
        }
    }

    private void settleAt(int index, Verdict verdict) {
        long place = unsettled.place(index);
        int consumerId = unsettled.consumerId(index);
        unsettled.remove(index);
        if (consumerId != NO_CONSUMER) {
            consumers.get(consumerId).onSettled();
            withConsumers--;
        }
        meter.addUnsettled(-1);
        if (!overPrefetch.isEmpty() && !reopened && hasRoom()) {
            releaseNext();
        }
        int acked = verdict == Verdict.ACK ? 1 : 0;
        tally.acked += acked;
        meter.tally.acked += acked;
        if (place == Contents.NONE) {
            return;
        }
        Queue queue = queueOf(place);
        queue.unacked--;
        queue.tally.acked += acked;
        if (verdict == Verdict.REQUEUE) {
            if (paused != null && paused.add(queue)) {
                queue.consumers.pause();
            }
            queue.requeue(place);
        } else if (verdict == Verdict.DISCARD) {
            queue.discard(place, Death.REJECTED);
        } else if (queue.remove(place)) {
            confirms.needSync();
        }
    }
}
