package io.turnout.management.metrics;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.turnout.broker.spi.LatencySink;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.SingleWriterRecorder;
import org.jspecify.annotations.Nullable;

/** The times from publish to delivery. The event loop records without waiting or garbage, and any thread reads. */
public final class Latencies implements LatencySink {
    private static final long LONGEST_NANOS = HOURS.toNanos(24);
    private static final int DIGITS = 2;
    /** Just under the console's second, so that readers share an interval and one reader gets a new one each time. */
    private static final long INTERVAL_NANOS = MILLISECONDS.toNanos(900);

    private final SingleWriterRecorder recorder = new SingleWriterRecorder(1, LONGEST_NANOS, DIGITS);
    private final Histogram taken = histogram();
    private final Histogram total = histogram();
    private final Histogram interval = histogram();
    private long intervalStart = System.nanoTime();
    private @Nullable Percentiles recent;

    /** In microseconds. */
    public record Percentiles(double p50, double p99) {}

    @Override
    public void record(long nanos, int deliveries) {
        recorder.recordValueWithCount(Math.min(nanos, LONGEST_NANOS), deliveries);
    }

    /** Describes about the last second, for one who asks that often. Returns null if nothing was delivered in it. */
    public synchronized @Nullable Percentiles recent() {
        long now = System.nanoTime();
        if (now - intervalStart >= INTERVAL_NANOS) {
            collect();
            recent = interval.getTotalCount() == 0 ? null : new Percentiles(micros(50), micros(99));
            interval.reset();
            intervalStart = now;
        }
        return recent;
    }

    /** Returns a copy of all that was recorded, in nanoseconds. */
    synchronized Histogram total() {
        collect();
        return total.copy();
    }

    private void collect() {
        recorder.getIntervalHistogramInto(taken);
        total.add(taken);
        interval.add(taken);
    }

    private double micros(double percentile) {
        return interval.getValueAtPercentile(percentile) / 1e3;
    }

    private static Histogram histogram() {
        return new Histogram(1, LONGEST_NANOS, DIGITS);
    }
}
