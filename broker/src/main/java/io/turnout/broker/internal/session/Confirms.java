package io.turnout.broker.internal.session;

import io.turnout.broker.internal.queue.Arrivals;
import io.turnout.broker.internal.queue.OwnEvents;
import io.turnout.broker.internal.queue.PublishOutcomes;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.broker.spi.SessionListener;
import org.agrona.collections.LongArrayQueue;

/** Gives out one session's confirm numbers, and reports them in order, each once its publish is routed and synced. */
final class Confirms implements PublishOutcomes {
    private static final long NO_SYNC = -2;

    boolean awaitsReport;

    private final Confirmer confirmer;
    private final OwnEvents own;
    private final Arrivals arrivals;
    private final Persistence persistence;
    private final SessionListener listener;
    private final int id;

    /** Numbers that wait for the journal, three values a batch: the highest of them, a sequence and a ticket. */
    private final LongArrayQueue gates = new LongArrayQueue(Long.MIN_VALUE);

    private final LongArrayQueue refused = new LongArrayQueue();
    private long issued;
    private long routed;
    private long gated;
    private long reported;
    private long lastNeedingSync;
    private long lastAfterUnnumbered;
    private long failedNumber;
    private int inRing;
    private boolean unsynced;
    private boolean batchNeedsSync;
    private boolean partRefused;
    private boolean closed;

    // The oldest gate, which has been taken off the queue.
    private long gateNumber;
    private long gateSequence;
    private long gateTicket;

    Confirms(Confirmer confirmer, OwnEvents own, Arrivals arrivals, Persistence persistence, SessionListener listener) {
        this.confirmer = confirmer;
        this.own = own;
        this.arrivals = arrivals;
        this.persistence = persistence;
        this.listener = listener;
        id = own.register(this);
    }

    long takeNumber() {
        return ++issued;
    }

    long nextNumber() {
        return issued + 1;
    }

    /** Has the next number to be taken reported as refused. */
    void failNext() {
        failedNumber = issued + 1;
    }

    /** Makes the next number to be taken wait for a sync, though earlier ones may still be in the ring. */
    void needSync() {
        lastNeedingSync = issued + 1;
    }

    /** Has the next number cover a publish that has none. A quorum queue or a stream keeps even one that is not persistent. */
    void onUnnumbered(boolean mayBePersistent) {
        lastAfterUnnumbered = issued + 1;
        if (mayBePersistent) {
            needSync();
        }
    }

    @Override
    public void onRoutedNeedingSync() {
        unsynced = true;
    }

    /** Waits for the outcome of the event that has just been committed. */
    void expectPublish(boolean numbered) {
        inRing++;
        own.expectPublish(id, numbered);
    }

    /** Has the next number reported once all that the session has published so far is safe. */
    void expectConfirmPoint() {
        inRing++;
        own.expectConfirmPoint(id);
    }

    @Override
    public void onRouted(boolean numbered, boolean accepted) {
        inRing--;
        partRefused |= !accepted;
        if (closed) {
            unregisterIfDone();
        } else if (numbered) {
            routed++;
            if (partRefused || routed == failedNumber) {
                refused.addLong(routed);
            }
            batchNeedsSync |= unsynced
                    || routed <= lastNeedingSync
                    || (routed <= lastAfterUnnumbered && !persistence.isCommitted(arrivals.lastStoredDurably()));
            partRefused = false;
            unsynced = false;
            confirmer.reportSoon(this);
        }
    }

    /** Tells the listener all that it can be told, and returns whether more waits for the journal. */
    boolean report() {
        if (routed > gated) {
            gated = routed;
            gates.addLong(gated);
            gates.addLong(batchNeedsSync ? arrivals.position() : NO_SYNC);
            gates.addLong(batchNeedsSync ? persistence.requestSync(arrivals.position()) : NO_SYNC);
            batchNeedsSync = false;
        }
        while (!closed && reported < gated) {
            if (gateNumber <= reported) {
                gateNumber = gates.pollLong();
                gateSequence = gates.pollLong();
                gateTicket = gates.pollLong();
            }
            if (gateSequence == NO_SYNC || persistence.isSynced(gateSequence, gateTicket)) {
                reportUpTo(gateNumber, true);
            } else if (persistence.hasFailed()) {
                reportUpTo(gateNumber, false);
            } else {
                return true;
            }
        }
        return false;
    }

    void close() {
        if (!closed) {
            closed = true;
            unregisterIfDone();
        }
    }

    private void reportUpTo(long last, boolean safe) {
        while (!closed && reported < last) {
            long nextRefused = refused.isEmpty() ? Long.MAX_VALUE : refused.peekLong();
            if (nextRefused == reported + 1) {
                refused.pollLong();
                listener.onRefused(++reported);
            } else if (safe) {
                reported = Math.min(last, nextRefused - 1);
                listener.onConfirmed(reported);
            } else {
                listener.onRefused(++reported);
            }
        }
    }

    private void unregisterIfDone() {
        if (inRing == 0) {
            own.unregister(id);
        }
    }
}
