package io.turnout.engine.internal;

import io.turnout.engine.internal.dispatch.Dispatcher;
import io.turnout.engine.internal.dispatch.LockWatch;
import io.turnout.engine.internal.ring.Ring;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import org.agrona.CloseHelper;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;
import org.jspecify.annotations.Nullable;

/** Closes an engine once: drains it, then ends what is attached to it, the last attached first. */
final class Shutdown {
    private static final long NEVER = Long.MAX_VALUE / 2;
    private static final long UNKNOWN = Long.MIN_VALUE;
    private static final long LEAST_STEP_NANOS = TimeUnit.SECONDS.toNanos(1);

    private enum Outcome {
        DRAINED,
        OUT_OF_TIME,
        ENDLESS,
        /** A handler needs a lock that the closing thread holds. */
        LOCKED_OUT
    }

    private final Ring ring;
    private final Dispatcher dispatcher;
    private final Drain drain;
    private final Deque<AutoCloseable> attachments = new ConcurrentLinkedDeque<>();
    private final Queue<LongConsumer> lastSteps = new ConcurrentLinkedQueue<>();
    private final AtomicReference<@Nullable Thread> closer = new AtomicReference<>();
    private final long createdAt = System.nanoTime();
    /** The earliest that any caller has set. */
    private final AtomicLong deadline = new AtomicLong(Long.MAX_VALUE);

    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean deliveredAll;

    Shutdown(Ring ring, Dispatcher dispatcher, Drain drain) {
        this.drain = drain;
        this.ring = ring;
        this.dispatcher = dispatcher;
    }

    void attach(AutoCloseable attachment) {
        attachments.push(attachment);
    }

    void beforeClosingRing(LongConsumer step) {
        lastSteps.add(step);
    }

    /** Returns whether everything was delivered in time. An interrupt ends the wait as the deadline would. */
    boolean close(long timeoutNanos) {
        ring.beginClosing();
        // Capped, so that the sum cannot overflow.
        deadline.accumulateAndGet(elapsedNanos() + Math.min(timeoutNanos, NEVER), Math::min);
        if (Thread.currentThread().equals(closer.get())) {
            return deliveredAll; // from a callback that closing itself has run
        }
        ring.handlers().noteWaiting(true); // first: of two engines whose handlers close each other, one must see it
        try {
            if (ring.handlers().waitsForCurrentThread() || ring.followers().isInside()) {
                if (closer.get() == null) {
                    new Thread(() -> close(timeoutNanos), "turnout-closer").start();
                }
                return false;
            }
            if (closer.compareAndSet(null, Thread.currentThread())) {
                run();
                return deliveredAll;
            }
            return awaitOtherCloser(timeoutNanos) && deliveredAll;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return deliveredAll;
        } finally {
            ring.handlers().noteWaiting(false);
        }
    }

    boolean hasDeliveredAll() {
        return deliveredAll;
    }

    private long elapsedNanos() {
        return System.nanoTime() - createdAt;
    }

    private boolean awaitOtherCloser(long timeoutNanos) throws InterruptedException {
        LockWatch locks = dispatcher.newLockWatch();
        long start = System.nanoTime();
        for (long left = timeoutNanos;
                !ended.await(Math.min(left, LEAST_STEP_NANOS), TimeUnit.NANOSECONDS);
                left = timeoutNanos - (System.nanoTime() - start)) {
            if (left <= LEAST_STEP_NANOS || locks.isDeadlocked()) {
                return false;
            }
        }
        return true;
    }

    private void run() throws InterruptedException {
        // A caller that was interrupted before it came here, as in a finally block, still gets its events delivered.
        boolean interrupted = Thread.interrupted();
        long dueSequence = ring.lastSequence();
        Outcome outcome = drain();
        if (outcome == Outcome.LOCKED_OUT) {
            Thread background = new Thread(this::runInBackground, "turnout-closer");
            closer.set(background);
            background.start();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            return;
        }
        try {
            lastSteps.forEach(step -> step.accept(nanosForStep()));
            drain.endCursorReplays(dueSequence, nanosForStep());
            ring.close();
            // Again, for what slipped in before the ring closed. An endless chain ends here, since it cannot publish.
            deliveredAll = outcome != Outcome.OUT_OF_TIME && drain() == Outcome.DRAINED;
            interrupted |= Thread.interrupted();
            dispatcher.stop(deliveredAll);
        } finally {
            try {
                CloseHelper.closeAll(attachments);
            } finally {
                ended.countDown();
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }
    }

    private void runInBackground() {
        try {
            run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private long nanosForStep() {
        return Math.max(LEAST_STEP_NANOS, deadline.get() - elapsedNanos());
    }

    private Outcome drain() {
        IdleStrategy backoff = new BackoffIdleStrategy();
        LockWatch locks = dispatcher.newLockWatch();
        ChainLimit.Count generations = drain.chainLimit.newCount();
        // A generation is all that has been published when the one before it is done, the spill's events included.
        long generationSpilled = ring.causes().lastSpilled();
        long generationEnd = UNKNOWN;
        while (true) {
            dispatcher.unblockPollers();
            long last = ring.lastSequence();
            // A handler may publish as it is seen to finish, so the ring is asked on both sides of the mailboxes.
            if (ring.isDrained() && isHandled(last) && ring.isDrained() && ring.lastSequence() == last) {
                return Outcome.DRAINED;
            }
            if (elapsedNanos() >= deadline.get() || Thread.currentThread().isInterrupted()) {
                return Outcome.OUT_OF_TIME;
            }
            if (generationEnd == UNKNOWN) {
                generationEnd = ring.causes().isInSpill(generationSpilled) ? UNKNOWN : ring.lastSequence();
            } else if (last > generationEnd && isHandled(generationEnd)) {
                if (deadline.get() >= NEVER && generations.addAndCheck()) { // a caller's own deadline rules
                    return Outcome.ENDLESS;
                }
                generationSpilled = ring.causes().lastSpilled();
                generationEnd = UNKNOWN;
            }
            if (!ring.isClosed() && locks.isDeadlocked()) {
                return Outcome.LOCKED_OUT;
            }
            backoff.idle();
        }
    }

    private boolean isHandled(long sequence) {
        return dispatcher.hasHandled(sequence) && (ring.isClosed() || drain.haveFollowersHandled(sequence));
    }
}
