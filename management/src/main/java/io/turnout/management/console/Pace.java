package io.turnout.management.console;

import java.util.concurrent.TimeUnit;

/** Says when each event of a replay is due, counted from the replay's start. */
final class Pace {
    /** Longer gaps between events are shortened to this. */
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final long speed;
    private long latestRecorded = Long.MIN_VALUE;
    private long due;

    /** A speed of 0 means no delay at all. */
    Pace(long speed) {
        this.speed = speed;
    }

    long dueNanos(long recordedNanos) {
        if (speed > 0 && latestRecorded != Long.MIN_VALUE) {
            due += Math.max(0, Math.min(LONGEST_PAUSE_NANOS, (recordedNanos - latestRecorded) / speed));
        }
        latestRecorded = recordedNanos;
        return due;
    }
}
