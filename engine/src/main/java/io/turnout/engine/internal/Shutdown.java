package io.turnout.engine.internal;

import io.turnout.engine.internal.dispatch.Dispatcher;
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
    private static final long LEAST_STEP_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Ring ring;
    private final Dispatcher dispatcher;
    private final Deque<AutoCloseable> attachments = new ConcurrentLinkedDeque<>();
    private final Queue<LongConsumer> lastSteps = new ConcurrentLinkedQueue<>();
    private final AtomicReference<@Nullable Thread> closer = new AtomicReference<>();
    private final long createdAt = System.nanoTime();
    /** The earliest that any caller has set. */
    private final AtomicLong deadline = new AtomicLong(Long.MAX_VALUE);

    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean deliveredAll;

    Shutdown(Ring ring, Dispatcher dispatcher) {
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
            if (ring.handlers().waitsForCurrentThread()) {
                if (closer.get() == null) {
                    new Thread(() -> close(timeoutNanos), "turnout-closer").start();
                }
                return false;
            }
            if (closer.compareAndSet(null, Thread.currentThread())) {
                run();
                return deliveredAll;
            }
            return ended.await(timeoutNanos, TimeUnit.NANOSECONDS) && deliveredAll;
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

    private void run() throws InterruptedException {
        // A caller that was interrupted before it came here, as in a finally block, still gets its events delivered.
        boolean interrupted = Thread.interrupted();
        try {
            boolean drained = drain();
            lastSteps.forEach(step -> step.accept(Math.max(LEAST_STEP_NANOS, deadline.get() - elapsedNanos())));
            ring.close();
            deliveredAll = drained && drain(); // again, for what slipped in before the ring closed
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

    private boolean drain() {
        IdleStrategy backoff = new BackoffIdleStrategy();
        while (true) {
            dispatcher.unblockPollers();
            long last = ring.lastSequence();
            // A handler may publish as it is seen to finish, so the ring is asked on both sides of the mailboxes.
            if (ring.isDrained() && dispatcher.hasHandled(last) && ring.isDrained() && ring.lastSequence() == last) {
                return true;
            }
            if (elapsedNanos() >= deadline.get() || Thread.currentThread().isInterrupted()) {
                return false;
            }
            backoff.idle();
        }
    }
}
