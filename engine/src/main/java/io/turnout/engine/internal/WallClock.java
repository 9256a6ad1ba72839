package io.turnout.engine.internal;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** Nanoseconds since 1970 without garbage: the monotonic clock, plus an offset that follows the system's clock. */
final class WallClock implements LongSupplier {
    /** Smaller differences are the noise of measuring, and following them would only make time jump about. */
    private static final long TOLERANCE_NANOS = 1_000_000;

    /** The quickest is used, since any one may be interrupted. */
    private static final int READINGS = 3;

    private final AtomicLong offset = new AtomicLong();

    WallClock() {
        align();
    }

    @Override
    public long getAsLong() {
        return System.nanoTime() + offset.getOpaque();
    }

    /** Catches up with a system clock that was set, or a machine that was suspended. */
    void follow() {
        long before = TimeUnit.NANOSECONDS.toMillis(getAsLong());
        long millis = System.currentTimeMillis(); // unlike an Instant, it makes no garbage
        if (millis < before || millis > TimeUnit.NANOSECONDS.toMillis(getAsLong())) {
            align();
        }
    }

    private void align() {
        long measured = 0;
        long error = Long.MAX_VALUE;
        for (int i = 0; i < READINGS; i++) {
            long before = System.nanoTime();
            Instant now = Instant.now();
            long took = System.nanoTime() - before;
            if (took < error) {
                error = took;
                measured = ChronoUnit.NANOS.between(Instant.EPOCH, now) - (before + took / 2);
            }
        }
        if (Math.abs(measured - offset.get()) > TOLERANCE_NANOS + error) {
            offset.set(measured);
        }
    }
}
