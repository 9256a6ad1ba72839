package io.turnout.transport.common;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

/**
 * Decides whether the loop spins after a turn's work. A reply often comes sooner than a sleeper would wake. But a spin
 * that ends in sleep after all wastes the core, and Linux then holds the yielding thread back for up to milliseconds. So
 * the loop spins only while nearly all of its pauses are short.
 */
final class Spinning {
    private static final long SPIN_NANOS = MICROSECONDS.toNanos(50);
    private static final int SHORT_PAUSES_FOR_A_LONG_ONE = 16;
    private static final int MOST_CREDIT = 3 * SHORT_PAUSES_FOR_A_LONG_ONE;

    private long lastWork = System.nanoTime();
    private int credit;

    boolean isDue(long now) {
        return credit > SHORT_PAUSES_FOR_A_LONG_ONE && now - lastWork < SPIN_NANOS;
    }

    /** Notes a turn that found work at one time, and had done it at the other. */
    void onWork(long found, long done) {
        boolean soon = found - lastWork < SPIN_NANOS;
        credit = soon ? Math.min(MOST_CREDIT, credit + 1) : Math.max(0, credit - SHORT_PAUSES_FOR_A_LONG_ONE);
        lastWork = done;
    }
}
