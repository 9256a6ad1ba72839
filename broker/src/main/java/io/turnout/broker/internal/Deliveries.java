package io.turnout.broker.internal;

import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;

import io.turnout.broker.internal.store.Arrival;
import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Registry;
import io.turnout.broker.spi.AckTimeoutListener;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Span;
import org.jspecify.annotations.Nullable;

/** Numbers a session's deliveries, and settles them. */
final class Deliveries {
    /** The consumer of a delivery that was fetched with a get. */
    private static final int NO_CONSUMER = -1;

    /** What becomes of a delivery. */
    enum Verdict {
        ACK,
        REQUEUE,
        DISCARD;

        static Verdict ofRejection(boolean requeue) {
            return requeue ? REQUEUE : DISCARD;
        }
    }

    /** What a session may always hold, however many deliveries the other sessions leave unsettled. */
    private static final int ASSURED = 1024;

    final Parking overPrefetch = new Parking();
    final Tally tally = new Tally();

    private final BrokerCore core;
    private final Confirms confirms;
    private final Unsettled unsettled;
    private final Registry<QueueConsumer> consumers = new Registry<>();
    private @Nullable AckTimer timer;
    private long lastTag;
    int prefetch = Integer.MAX_VALUE;
    private int withConsumers;

    Deliveries(BrokerCore core, Confirms confirms) {
        this.core = core;
        this.confirms = confirms;
        unsettled = new Unsettled(core.nowMillis());
    }

    int register(QueueConsumer consumer) {
        return consumers.add(consumer);
    }

    void unregister(int consumerId) {
        consumers.remove(consumerId);
    }

    AckTimer startTimer(BrokerSession session, boolean classicByDefault, AckTimeoutListener listener) {
        timer = new AckTimer(session, unsettled, classicByDefault, listener);
        return timer;
    }

    void setPrefetch(int count) {
        prefetch = count > 0 ? count : Integer.MAX_VALUE;
        overPrefetch.release();
    }

    /** Consumers that set no limit and never acknowledge would fill the heap, so together they have one after all. */
    boolean hasRoom(boolean consumerHasLimit) {
        return withConsumers < prefetch
                && (withConsumers < ASSURED
                        || consumerHasLimit
                        || prefetch != Integer.MAX_VALUE
                        || core.unsettledDeliveries < core.memoryLimitBytes / 4 / Unsettled.MOST_BYTES_EACH);
    }

    int unsettledCount() {
        return unsettled.count();
    }

    long nextTag() {
        return ++lastTag;
    }

    /** Numbers a delivery of a get that must be settled. */
    long addFetched(Queue queue, long place) {
        return add(queue, place, NO_CONSUMER, AckTimer.UNSET);
    }

    /** Numbers a delivery that must be settled, within the consumer's timeout if it has one. */
    long add(Queue queue, long place, int consumerId, long timeoutMillis) {
        long deadline = timer == null ? Arrival.FOR_EVER : timer.start(queue.settings, timeoutMillis);
        unsettled.add(++lastTag, place, consumerId, deadline);
        if (consumerId != NO_CONSUMER) {
            withConsumers++;
            core.unsettledDeliveries++;
        }
        return lastTag;
    }

    /** Settles deliveries now, or with a transaction reserves them for it. */
    void settle(long tag, Span span, Verdict verdict, @Nullable BufferedTransaction transaction) {
        boolean all = tag == 0 && span == Span.SESSION;
        int last = all ? unsettled.end() - 1 : unsettled.find(tag);
        if (!all && (last == Unsettled.ABSENT || !unsettled.isOpen(last))) {
            throw new BrokerException(PRECONDITION_FAILED, "unknown delivery tag " + Long.toUnsignedString(tag));
        }
        for (int index = span == Span.ONE ? last : unsettled.first(); index <= last; index++) {
            if (!unsettled.isOpen(index)
                    || (span == Span.CONSUMER && unsettled.consumerId(index) != unsettled.consumerId(last))) {
                continue;
            }
            if (transaction == null) {
                settleAt(index, verdict);
            } else {
                unsettled.setReserved(index, true);
                transaction.addSettlement(unsettled.tag(index), verdict);
            }
        }
        unsettled.trim();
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
        }
    }

    private void settleAt(int index, Verdict verdict) {
        long place = unsettled.place(index);
        int consumerId = unsettled.consumerId(index);
        unsettled.remove(index);
        if (consumerId != NO_CONSUMER) {
            consumers.get(consumerId).onSettled();
            core.unsettledDeliveries--;
            if (--withConsumers < prefetch) {
                overPrefetch.release();
            }
        }
        int acked = verdict == Verdict.ACK ? 1 : 0;
        tally.acked += acked;
        core.tally.acked += acked;
        if (place == Contents.NONE) {
            return;
        }
        Queue queue = core.queueOf(place);
        queue.unacked--;
        queue.tally.acked += acked;
        if (verdict == Verdict.REQUEUE) {
            queue.requeue(place);
        } else if (verdict == Verdict.DISCARD) {
            queue.discard(place, Death.REJECTED);
        } else if (queue.remove(place)) {
            confirms.needSync();
        }
    }
}
