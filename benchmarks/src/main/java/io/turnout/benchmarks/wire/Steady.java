package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.load.Generator;
import io.turnout.benchmarks.load.Generator.Outcome;
import io.turnout.benchmarks.load.Load;
import io.turnout.benchmarks.load.Protocol;
import io.turnout.benchmarks.table.Figure.Score;
import io.turnout.benchmarks.table.Pace;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

/** A load on a warm broker. */
record Steady(Load load) implements Scenario {
    private static final Duration SLICE = Duration.ofMillis(500);
    private static final Duration MEASURED = Pace.of(Duration.ofMillis(1500));
    private static final long QUIET_COMPILER_MILLIS = 25;
    private static final int MOST_SLICES_AT_FIRST = 20;
    private static final int MOST_SLICES = 6;
    private static final Map<Metric, Double> PERCENTILES =
            Map.of(Metric.P50, 50.0, Metric.P90, 90.0, Metric.P99, 99.0, Metric.P99_9, 99.9);

    @Override
    public Map<Metric, Score> run(Stage stage, Protocol protocol) throws IOException {
        Running broker = stage.running();
        try (Generator generator = stage.connect(protocol, address -> new Generator(address, load))) {
            if (!Pace.BRIEF) {
                warmUp(generator, broker, stage.takeFirstUse(protocol));
            }
            double allocated = broker.counters().allocatedBytes();
            Duration cpu = broker.cpuTime();
            Outcome outcome = generator.drive(MEASURED);
            double cpuNanos = (double) broker.cpuTime().minus(cpu).toNanos();
            double bytes = (broker.counters().allocatedBytes() - allocated) / outcome.delivered();
            generator.finish();
            Map<Metric, Score> scores = new EnumMap<>(Metric.class);
            scores.put(Metric.RATE, new Score(outcome.rate(), "/s", bytes));
            scores.put(Metric.CPU, new Score(cpuNanos / outcome.delivered(), "ns", bytes));
            PERCENTILES.forEach((metric, percentile) -> scores.put(
                    metric, new Score(outcome.latencyNanos().getValueAtPercentile(percentile) / 1e3, "us", bytes)));
            return scores;
        }
    }

    /** Goes on until a JVM's compiler has been quiet for a slice; for two, on its first load. */
    private static void warmUp(Generator generator, Running broker, boolean first) throws IOException {
        long compiled = broker.counters().compileMillis();
        int quiet = 0;
        for (int slices = first ? MOST_SLICES_AT_FIRST : MOST_SLICES; slices > 0 && quiet < (first ? 2 : 1); slices--) {
            generator.drive(SLICE);
            long before = compiled;
            compiled = broker.counters().compileMillis();
            quiet = compiled - before < QUIET_COMPILER_MILLIS ? quiet + 1 : 0;
        }
    }
}
