package io.turnout.benchmarks.embedded;

import io.turnout.engine.Event;
import io.turnout.engine.EventHandler;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;

/** Counts what one handler is given, and lets the publisher wait until it has had a whole round. */
final class Arrivals implements EventHandler {
    // Far apart in one array, so that the two threads share a cache line only at the end of a round.
    private static final int COUNT = 16;
    private static final int ROUNDS = 32;
    private static final int AWAITED = 48;

    private final AtomicLongArray cells = new AtomicLongArray(64);
    private final int roundSize;

    Arrivals(int roundSize) {
        this.roundSize = roundSize;
    }

    @Override
    public void onEvent(Event event) {
        arrive(event.body().length() == 0 ? Route.MARK : event.body().getByte(0));
    }

    /** Takes the body's first byte, so that every contestant has to read the body. */
    void arrive(byte first) {
        if (first != Route.MARK) {
            throw new IllegalStateException("the body arrived changed");
        }
        long count = cells.getPlain(COUNT) + 1;
        if (count == roundSize) {
            count = 0;
            cells.setRelease(ROUNDS, cells.getPlain(ROUNDS) + 1);
        }
        cells.setPlain(COUNT, count);
    }

    long rounds() {
        return cells.getAcquire(ROUNDS);
    }

    void awaitRound() {
        long awaited = cells.getPlain(AWAITED) + 1;
        cells.setPlain(AWAITED, awaited);
        while (rounds() < awaited) {
            Thread.onSpinWait();
        }
    }

    /** As {@link #awaitRound}, but leaves the core to others, for when there are more threads than cores. */
    void sleepThroughRound() {
        while (rounds() <= cells.getPlain(AWAITED)) {
            LockSupport.parkNanos(50_000);
        }
        awaitRound();
    }
}
