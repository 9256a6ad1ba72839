package io.turnout.engine.internal.dispatch;

import io.turnout.engine.internal.ring.RingScanner;
import java.lang.System.Logger.Level;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Looks at one reader from time to time, and names what holds it up. It costs the reader nothing. */
final class StallWatch {
    private static final long REPEAT_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final RingScanner reader;
    private final Supplier<@Nullable String> cause;
    private long lastPosition;
    private boolean hadBacklog;
    private String lastCause = "";
    private long reportedAt;

    StallWatch(RingScanner reader, Supplier<@Nullable String> cause) {
        this.reader = reader;
        this.cause = cause;
    }

    void check(long intervalMillis) {
        boolean stalled = hadBacklog && reader.position() == lastPosition;
        lastPosition = reader.position();
        hadBacklog = reader.hasBacklog();
        String found = stalled ? cause.get() : null;
        if (found != null && (!found.equals(lastCause) || System.nanoTime() - reportedAt > REPEAT_NANOS)) {
            lastCause = found;
            reportedAt = System.nanoTime();
            Log.write(Level.WARNING, reader + " has been stalled for over " + intervalMillis + " ms: " + found, null);
        }
    }
}
