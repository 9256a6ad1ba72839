package io.turnout.engine.internal;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.LongSupplier;

/** Nanoseconds since 1970 without garbage: the monotonic clock, plus an offset that follows the system's clock. */
final class WallClock implements LongSupplier {
    /** Smaller differences are the noise of measuring, and following them would only make time jump about. */
    private static final long TOLERANCE_NANOS = 1_000_000;

    private volatile long offset;

    WallClock() {
        Instant.now(); // its first call is slow, which would spoil the reading
        align();
    }

    @Override
    public long getAsLong() {
        return System.nanoTime() + offset;
    }

    /** Catches up with a system clock that was set, or a machine that was suspended. */
    void align() {
        long before = System.nanoTime();
        Instant now = Instant.now();
        long after = System.nanoTime();
        long measured = ChronoUnit.NANOS.between(Instant.EPOCH, now) - (before + (after - before) / 2);
        if (Math.abs(measured - offset) > TOLERANCE_NANOS + (after - before)) {
            offset = measured;
        }
    }
}
