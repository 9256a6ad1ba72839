package io.turnout.engine.internal.ring;

import io.turnout.engine.spi.HandlerScope;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the memory in the open batches of pooled writers. Once the budget is spent, only a few at a time may go on, each
 * until its batch is sent, so half-filled batches never all wait for one another.
 */
public final class BatchBudget {
    private static final long BUDGET_BYTES = 32L << 20;
    private static final int OVERDRAFTS = 16;
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Ring ring;
    private final AtomicLong heldBytes = new AtomicLong();
    private final Semaphore overdrafts = new Semaphore(OVERDRAFTS, true);
    private volatile long lastProgressNanos;

    BatchBudget(Ring ring) {
        this.ring = ring;
    }

    public Share newShare(RingWriter writer) {
        return new Share(writer);
    }

    /** One writer's part, for the thread that has the writer. */
    public final class Share {
        private final RingWriter writer;
        private long bytes;
        private boolean hasOverdraft;

        private Share(RingWriter writer) {
            this.writer = writer;
        }

        /** Tells whether the batch may take another event now. A handler's always may, since others wait for it. */
        public boolean mayGrow() {
            if (hasOverdraft || heldBytes.get() < BUDGET_BYTES || HandlerScope.isInsideAny()) {
                return true;
            }
            hasOverdraft = !overdrafts.hasQueuedThreads() && overdrafts.tryAcquire();
            return hasOverdraft;
        }

        /** Waits until the batch may take another event. If that fails, it drops the batch and throws. */
        public void awaitRoom() {
            try {
                for (long start = System.nanoTime(); !mayGrow(); ) {
                    queueForOverdraft(start);
                }
            } catch (IllegalStateException refused) {
                writer.dropBatch();
                throw refused;
            }
        }

        /** Counts what the writer holds now. */
        public void update() {
            long held = writer.heldBytes();
            if (held != bytes) {
                heldBytes.addAndGet(held - bytes);
                bytes = held;
            }
            if (held == 0 && hasOverdraft) {
                hasOverdraft = false;
                lastProgressNanos = System.nanoTime();
                overdrafts.release();
            }
        }

        private void queueForOverdraft(long startNanos) {
            try {
                hasOverdraft = overdrafts.tryAcquire(1, TimeUnit.SECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                RoomWaiter.checkNotInterrupted();
            }
            long now = System.nanoTime();
            if (hasOverdraft) {
                return;
            }
            if (!ring.hasRoomFor(1)) { // the others wait for the ring, as any publisher does
                lastProgressNanos = now;
            } else if (now - startNanos > PATIENCE_NANOS && now - lastProgressNanos > PATIENCE_NANOS) {
                throw new IllegalStateException("none of this batch's events was published: other threads have held "
                        + heldBytes.get() + " bytes in open batches for ten seconds without flushing");
            }
        }
    }
}
