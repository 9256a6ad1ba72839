package io.turnout.benchmarks.table;

import java.time.Duration;

/** Whether the run is to measure, or only to see that each line works. */
public final class Pace {
    /** Nothing is warmed up, and what would run for a time runs for a {@link #MOMENT}. */
    public static final boolean BRIEF = Boolean.getBoolean("brief");

    static final Duration MOMENT = Duration.ofMillis(200);

    private Pace() {}

    /** Returns this time, or a moment in a brief run. */
    public static Duration of(Duration full) {
        return BRIEF ? MOMENT : full;
    }
}
