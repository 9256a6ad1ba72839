package io.turnout.engine.spi;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Notices, for one thread that is closing something, that the ring has stopped moving: a reader, such as a server that is
 * out of memory, may keep events out of it for ever.
 */
public final class Standstill {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final LongSupplier lastSequence;
    private long seenSequence = Long.MIN_VALUE;
    private long seenAtNanos;

    public Standstill(LongSupplier lastSequence) {
        this.lastSequence = lastSequence;
    }

    /** Tells whether the calls of the last ten seconds have all found the same last sequence. */
    public boolean hasLasted() {
        long last = lastSequence.getAsLong();
        if (last != seenSequence) {
            seenSequence = last;
            seenAtNanos = System.nanoTime();
        }
        return System.nanoTime() - seenAtNanos > PATIENCE_NANOS;
    }
}
