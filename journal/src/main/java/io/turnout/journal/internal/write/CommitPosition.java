package io.turnout.journal.internal.write;

import io.turnout.journal.JournalException;
import io.turnout.journal.internal.write.Watermarks.Level;
import org.jspecify.annotations.Nullable;

/**
 * The sequence up to which events are on disk together with their places in the broker's queues. The broker reads the
 * ring apart from the recorder, so a synced event may not be in its queues yet. With no broker, an event is committed
 * when it is synced. Safe for any thread.
 */
final class CommitPosition {
    private static final long NO_BROKER = Long.MAX_VALUE;

    final ClosedQueues closedQueues;

    private final Watermarks marks;
    /** The last event that the broker has read, and the last record that it had appended by then. */
    private final Level queued = new Level();

    private final Level queuedWanted = new Level();
    /** The last event that was published before the queues were open. */
    private volatile long brokerStart = NO_BROKER;

    private volatile @Nullable Thread brokerThread;
    private volatile @Nullable Error brokerFailure;

    // Guarded by this. Later reports do not replace the pending one, or under steady load none would ever be synced.
    private long pendingSequence = -1;
    private long pendingTicket;
    private long placesSynced = -1;

    CommitPosition(Watermarks marks, boolean journalHasQueues) {
        closedQueues = new ClosedQueues(journalHasQueues);
        this.marks = marks;
    }

    void onBrokerStarted(long lastSequence) {
        brokerThread = null;
        brokerStart = lastSequence;
        closedQueues.onOpened(lastSequence);
        brokerFailure = null;
    }

    void onBrokerStopped(long lastTicket) {
        queued.raise(-1, lastTicket);
        brokerStart = NO_BROKER;
        marks.wakeWaiters();
    }

    void onBrokerFailed(Error cause) {
        brokerFailure = cause;
        marks.wakeWaiters();
    }

    /** Tells whether a broker has been reading without a break since before this event. */
    boolean hasBrokerSince(long sequence) {
        return brokerStart < sequence && brokerFailure == null;
    }

    void onQueued(long sequence, long ticket) {
        if (!Thread.currentThread().equals(brokerThread)) {
            brokerThread = Thread.currentThread();
        }
        long before = queued.sequence();
        if (queued.raise(sequence, ticket) && queuedWanted.sequence() > before) {
            marks.wakeWaiters();
        }
    }

    /** Returns the last record that the events which have been queued so far depend on. */
    long queuedTicket() {
        return queued.ticket();
    }

    /** Tells whether the broker has read this event before the time was up, or the journal failed or closed. */
    boolean awaitQueued(long sequence, long timeoutNanos) throws InterruptedException {
        if (queuedSequence() >= sequence) {
            return true;
        }
        if (Thread.currentThread().equals(brokerThread)) {
            throw new IllegalStateException(
                    "a hook or listener cannot wait for the journal on the server's own thread");
        }
        queuedWanted.raise(sequence, 0);
        marks.wakeBroker();
        return marks.await(this, CommitPosition::hasQueued, sequence, timeoutNanos);
    }

    /** Notes that the records which these events depend on have been seen to be synced. */
    synchronized void onPlacesSynced(long sequence) {
        placesSynced = Math.max(placesSynced, sequence);
    }

    synchronized long sequence() {
        // In this order, so that the events' records are all among those counted.
        long syncedSequence = marks.synced.sequence();
        long queuedSequence = Math.min(queuedSequence(), Math.max(syncedSequence, queued.sequence()));
        long queuedTicket = queued.ticket();
        long syncedTicket = marks.synced.ticket();
        if (pendingTicket <= syncedTicket) {
            onPlacesSynced(queuedTicket <= syncedTicket ? queuedSequence : pendingSequence);
            pendingSequence = queuedSequence;
            pendingTicket = queuedTicket;
        }
        return Math.min(placesSynced, syncedSequence);
    }

    private boolean hasQueued(long sequence) {
        Error failure = brokerFailure;
        if (failure != null && queuedSequence() < sequence) {
            throw new JournalException(
                    "sequence " + sequence + " will not reach its queues, since their server has failed", failure);
        }
        return queuedSequence() >= sequence;
    }

    private long queuedSequence() {
        return Math.max(brokerStart, queued.sequence());
    }
}
