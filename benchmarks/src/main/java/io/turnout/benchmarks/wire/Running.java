package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.load.Protocol;
import java.io.IOException;
import java.time.Duration;

/** A broker's process, which may not accept connections yet. */
interface Running extends AutoCloseable {
    /** A JVM's totals so far. */
    record Counters(double allocatedBytes, double heapBytes, long compileMillis) {
        static final Counters NO_JVM = new Counters(Double.NaN, Double.NaN, 0);
    }

    int port(Protocol protocol);

    ProcessHandle process();

    /** Starts it again, on the same ports and data, once {@link #kill} has ended it. */
    void restart();

    default Counters counters() throws IOException {
        return Counters.NO_JVM;
    }

    /** Returns what it printed, if it has ended. */
    default String lastWords() {
        return "";
    }

    default Duration cpuTime() {
        return process().info().totalCpuDuration().orElseThrow();
    }

    default void kill() {
        process().destroyForcibly();
        process().onExit().join();
    }

    @Override
    void close();
}
