package io.turnout.benchmarks.embedded;

import org.HdrHistogram.Histogram;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * Publishes at the benchmark's {@code rate}, whether or not the handler keeps up, and times each event from when it was
 * due. So a stall counts against every event that it delays. JMH reports the percentiles, in nanoseconds.
 */
@State(Scope.Thread)
@AuxCounters(AuxCounters.Type.EVENTS)
public class Timetable {
    private static final long LONGEST_NANOS = 60_000_000_000L;

    /** For half the warm-up. Code that runs once in hundreds of events would else be compiled amid the measuring. */
    private static final long WARMING_RATE = 1_000_000;

    private final Histogram latencies = new Histogram(LONGEST_NANOS, 3);
    private int iterations;
    private long intervalNanos;
    private long origin;
    private long published;
    private long timed;
    private boolean starting;

    @Setup(Level.Iteration)
    public void restart(BenchmarkParams params) {
        boolean hurrying = ++iterations <= params.getWarmup().getCount() / 2;
        intervalNanos = 1_000_000_000 / (hurrying ? WARMING_RATE : Long.parseLong(params.getParam("rate")));
        latencies.reset();
        starting = true;
    }

    public long p50() {
        return latencies.getValueAtPercentile(50);
    }

    public long p90() {
        return latencies.getValueAtPercentile(90);
    }

    public long p99() {
        return latencies.getValueAtPercentile(99);
    }

    /** Returns once the oldest event on its way has reached the handler. */
    void timeOne(Route route, Arrivals arrivals) throws Exception {
        if (starting) {
            starting = false;
            timed = published; // what the last iteration left has waited through JMH's pause
            origin = System.nanoTime() - published * intervalNanos;
        }
        while (arrivals.rounds() <= timed) {
            if (System.nanoTime() - origin >= published * intervalNanos) {
                route.publish((int) (published++ % Route.KEYS));
                awaitBriefly(arrivals);
            }
        }
        latencies.recordValue(System.nanoTime() - origin - timed++ * intervalNanos);
    }

    /** Reading the clock takes longer than a look, and would blur the shortest times. */
    private void awaitBriefly(Arrivals arrivals) {
        for (int looks = 0; looks < 50 && arrivals.rounds() <= timed; looks++) {
            Thread.onSpinWait();
        }
    }
}
