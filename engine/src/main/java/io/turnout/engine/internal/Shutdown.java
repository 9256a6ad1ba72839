package io.turnout.engine.internal;

import io.turnout.engine.internal.dispatch.Dispatcher;
import io.turnout.engine.internal.ring.Ring;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.agrona.CloseHelper;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;

/** Closes an engine once: drains it, then ends what is attached to it, the last attached first. */
final class Shutdown {
    private final Ring ring;
    private final Dispatcher dispatcher;
    private final Deque<AutoCloseable> attachments = new ConcurrentLinkedDeque<>();
    private final AtomicBoolean begun = new AtomicBoolean();
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean deliveredAll;

    Shutdown(Ring ring, Dispatcher dispatcher) {
        this.ring = ring;
        this.dispatcher = dispatcher;
    }

    void attach(AutoCloseable attachment) {
        attachments.push(attachment);
    }

    /** Returns whether everything was delivered in time. An interrupt ends the wait as the deadline would. */
    boolean close(long timeoutNanos) {
        ring.beginClosing();
        if (ring.handlers().isInside()) {
            if (!begun.get()) {
                new Thread(() -> close(timeoutNanos), "turnout-closer").start();
            }
            return false;
        }
        long start = System.nanoTime();
        LongSupplier nanosLeft = () -> timeoutNanos - (System.nanoTime() - start);
        try {
            if (begun.compareAndSet(false, true)) {
                run(nanosLeft);
            }
            return ended.await(timeoutNanos, TimeUnit.NANOSECONDS) && deliveredAll;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return deliveredAll;
        }
    }

    private void run(LongSupplier nanosLeft) throws InterruptedException {
        // A caller that was interrupted before it came here, as in a finally block, still gets its events delivered.
        boolean interrupted = Thread.interrupted();
        try {
            boolean drained = drain(nanosLeft);
            ring.close();
            deliveredAll = drained && drain(nanosLeft); // again, for what slipped in before the ring closed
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

    private boolean drain(LongSupplier nanosLeft) {
        IdleStrategy backoff = new BackoffIdleStrategy();
        while (true) {
            dispatcher.unblockPollers();
            long last = ring.lastSequence();
            // A handler may publish as it is seen to finish, so the ring is asked on both sides of the mailboxes.
            if (ring.isDrained() && dispatcher.isDrained() && ring.isDrained() && ring.lastSequence() == last) {
                return true;
            }
            if (nanosLeft.getAsLong() <= 0 || Thread.currentThread().isInterrupted()) {
                return false;
            }
            backoff.idle();
        }
    }
}
