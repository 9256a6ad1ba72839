package io.turnout.benchmarks.table;

import java.lang.management.ManagementFactory;
import java.time.Duration;

/** Says on standard error what the run is doing, and how long it has taken. */
public final class Progress {
    private Progress() {}

    /** Prints one line. */
    public static void say(String text) {
        System.err.println(elapsed() + " " + text);
    }

    static String elapsed() {
        Duration time = Duration.ofMillis(ManagementFactory.getRuntimeMXBean().getUptime());
        return "%d:%02d".formatted(time.toMinutes(), time.toSecondsPart());
    }
}
