package io.turnout.journal.internal.write;

import io.turnout.journal.JournalException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How far writing and syncing have come, how far they are wanted, and the waiting for them. Safe for any thread. */
final class Watermarks {
    /** A sequence and a ticket that only rise. */
    static final class Level {
        private final AtomicLong sequence = new AtomicLong(-1);
        private final AtomicLong ticket = new AtomicLong();

        long sequence() {
            return sequence.get();
        }

        long ticket() {
            return ticket.get();
        }

        /** Returns whether either rose. */
        boolean raise(long toSequence, long toTicket) {
            boolean ticketRose = raise(ticket, toTicket); // first, so that who sees the sequence sees its ticket
            return raise(sequence, toSequence) || ticketRose;
        }

        boolean hasSequence(long wanted) {
            return sequence() >= wanted;
        }

        boolean hasTicket(long wanted) {
            return ticket() >= wanted;
        }

        boolean isAheadOf(Level other) {
            return sequence() > other.sequence() || ticket() > other.ticket();
        }

        private static boolean raise(AtomicLong value, long to) {
            return to > value.get() && to > value.getAndAccumulate(to, Math::max);
        }
    }

    /** What a thread waits for. It takes its subject as an argument, since a capturing lambda would be garbage. */
    @FunctionalInterface
    interface Goal<T> {
        boolean isReached(T subject, long number);
    }

    final Level written = new Level();
    final Level synced = new Level();
    final Level writeWanted = new Level();
    /** How far the broker is to be woken for writes, as it is for every sync. */
    final Level wakeWanted = new Level();

    final Level syncWanted = new Level();
    /** How many replays wait at the end, for whom the recorder writes at once. */
    final AtomicLong followers = new AtomicLong();

    private final CompletableFuture<JournalException> failed = new CompletableFuture<>();
    private volatile Runnable wakeBroker = () -> {};
    private volatile @Nullable JournalException failure;
    private volatile boolean ended;
    private volatile int waiters;

    void onChange(Runnable wake) {
        wakeBroker = wake;
    }

    /** Tells whether a sync now would cover something that is wanted. */
    boolean isSyncDue() {
        return Math.min(syncWanted.sequence(), written.sequence()) > synced.sequence()
                || Math.min(syncWanted.ticket(), written.ticket()) > synced.ticket();
    }

    /** Tells waiting threads and the broker that something has changed. */
    void announce() {
        wakeBroker.run();
        wakeWaiters();
    }

    void wakeBroker() {
        wakeBroker.run();
    }

    void wakeWaiters() {
        if (waiters > 0) {
            synchronized (this) {
                notifyAll();
            }
        }
    }

    /** Tells whether the level reached the sequence before the time was up, or the journal failed or closed. */
    boolean await(Level level, long sequence, long timeoutNanos) throws InterruptedException {
        return await(level, Level::hasSequence, sequence, timeoutNanos);
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // only under this monitor
    synchronized <T> boolean await(T subject, Goal<T> goal, long number, long timeoutNanos)
            throws InterruptedException {
        long start = System.nanoTime();
        waiters++;
        try {
            long left = timeoutNanos;
            while (!goal.isReached(subject, number) && !hasEnded() && left > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
                left = timeoutNanos - (System.nanoTime() - start);
            }
            return goal.isReached(subject, number);
        } finally {
            waiters--;
        }
    }

    void fail(JournalException cause) {
        synchronized (this) {
            if (failure != null) {
                return;
            }
            failure = cause;
        }
        Log.LOG.log(System.Logger.Level.ERROR, "the journal has stopped, and holds back publishers", cause);
        announce();
        failed.complete(cause);
    }

    /** Completes off the journal's threads, since what depends on it may close the journal and so wait for them. */
    CompletableFuture<JournalException> whenFailed() {
        return failed.thenApplyAsync(Function.identity(), task -> new Thread(task, "turnout-journal-failure").start());
    }

    @Nullable
    JournalException failure() {
        return failure;
    }

    void end() {
        ended = true;
        wakeWaiters();
    }

    boolean hasEnded() {
        return ended || failure != null;
    }
}
