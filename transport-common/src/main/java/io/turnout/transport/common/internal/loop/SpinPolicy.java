package io.turnout.transport.common.internal.loop;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

/**
 * Decides whether the loop spins after a turn's work. A reply often comes sooner than a sleeper would wake. But a spin
 * that ends in sleep after all wastes the core, and Linux then holds the yielding thread back for up to milliseconds. So
 * the loop spins only while nearly all of its pauses are short.
 */
final class SpinPolicy {
    private static final long SPIN_NANOS = MICROSECONDS.toNanos(50);
    private static final int LONG_PAUSE_PENALTY = 16;
    private static final int MOST_CREDIT = 3 * LONG_PAUSE_PENALTY;

    private long lastWork = System.nanoTime();
    private int credit;

    boolean isDue(long now) {
        return credit > LONG_PAUSE_PENALTY && now - lastWork < SPIN_NANOS;
    }

    /** Records a turn that had work: when it found the work, and when it finished. */
    void onWork(long found, long done) {
        boolean soon = found - lastWork < SPIN_NANOS;
        credit = soon ? Math.min(MOST_CREDIT, credit + 1) : Math.max(0, credit - LONG_PAUSE_PENALTY);
        lastWork = done;
    }
}
