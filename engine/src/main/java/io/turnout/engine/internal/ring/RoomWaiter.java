package io.turnout.engine.internal.ring;

import io.turnout.engine.spi.HandlerScope;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;
import org.jspecify.annotations.Nullable;

/** How one writer waits for room in the ring. Nothing signals room, so it polls. */
public final class RoomWaiter {
    /** About a tenth of a second, after which the ring is stalled rather than busy. */
    private static final int QUICK_POLLS = 128;

    private static final long STALLED_PARK_NANOS = 10_000_000;

    private final HandlerScope handlers;
    private final @Nullable Semaphore turns;
    private final IdleStrategy backoff = new BackoffIdleStrategy(0, 20, 20_000, 1_000_000);
    private int polls;
    private boolean hasTurn;
    /** After a wait it queues for its next turn, or those that hold one would keep it for as long as the ring is full. */
    private boolean waited;

    /**
     * Creates a waiter.
     *
     * @param turns lets a few of any number of threads poll, while the rest sleep; null to poll at will
     */
    RoomWaiter(HandlerScope handlers, @Nullable Semaphore turns) {
        this.handlers = handlers;
        this.turns = turns;
    }

    public static void checkNotInterrupted() {
        if (Thread.currentThread().isInterrupted()) {
            throw new IllegalStateException("interrupted while waiting for room in the ring; nothing was published");
        }
    }

    /** Sleeps until this writer may poll. A handler goes without a turn, since those who hold one may be waiting for it. */
    public void takeTurn() {
        if (turns == null || hasTurn) {
            return;
        }
        hasTurn = !waited && turns.tryAcquire();
        waited = false;
        if (!hasTurn && !HandlerScope.isInsideAny()) {
            try {
                turns.acquire();
                hasTurn = true;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt(); // which fails the publish only if the ring is full
            }
        }
    }

    public void endTurn() {
        if (hasTurn && turns != null) {
            hasTurn = false;
            turns.release();
        }
    }

    void begin() {
        takeTurn();
        backoff.reset();
        polls = 0;
    }

    /** Returns false, at once, if the ring is waiting for this very thread. */
    boolean waitBriefly() {
        if (handlers.waitsForCurrentThread()) {
            return false;
        }
        checkNotInterrupted();
        waited = true;
        handlers.noteWaiting(true);
        if (polls < QUICK_POLLS) {
            polls++;
            backoff.idle();
        } else {
            LockSupport.parkNanos(STALLED_PARK_NANOS);
        }
        handlers.noteWaiting(false);
        return true;
    }
}
