package io.turnout.management.metrics;

import io.prometheus.metrics.model.registry.Collector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import java.util.Arrays;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;

/** Shows the latencies as a Prometheus histogram. Micrometer's own timers cannot take counts that are kept elsewhere. */
final class LatencyCollector implements Collector {
    private static final double[] BOUNDS_SECONDS = {
        1e-5,
        2.5e-5,
        5e-5,
        1e-4,
        2.5e-4,
        5e-4,
        1e-3,
        2.5e-3,
        5e-3,
        0.01,
        0.025,
        0.1,
        0.25,
        1,
        10,
        60,
        Double.POSITIVE_INFINITY
    };

    private final Latencies latencies;

    LatencyCollector(Latencies latencies) {
        this.latencies = latencies;
    }

    @Override
    public HistogramSnapshot collect() {
        Histogram all = latencies.total();
        long[] counts = new long[BOUNDS_SECONDS.length];
        double sum = 0;
        for (HistogramIterationValue value : all.recordedValues()) {
            double seconds = all.medianEquivalentValue(value.getValueIteratedTo()) / 1e9;
            int found = Arrays.binarySearch(BOUNDS_SECONDS, seconds);
            counts[found >= 0 ? found : -found - 1] += value.getCountAtValueIteratedTo();
            sum += seconds * value.getCountAtValueIteratedTo();
        }
        return HistogramSnapshot.builder()
                .name("turnout_delivery_latency_seconds")
                .help("Time from publish to first delivery to a network consumer, estimated from samples")
                .dataPoint(HistogramDataPointSnapshot.builder()
                        .classicHistogramBuckets(ClassicHistogramBuckets.of(BOUNDS_SECONDS, counts))
                        .sum(sum)
                        .build())
                .build();
    }
}
