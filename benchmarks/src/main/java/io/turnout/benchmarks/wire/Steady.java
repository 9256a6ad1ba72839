package io.turnout.benchmarks.wire;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.turnout.benchmarks.load.Generator;
import io.turnout.benchmarks.load.Generator.Outcome;
import io.turnout.benchmarks.load.Load;
import io.turnout.benchmarks.load.Protocol;
import io.turnout.benchmarks.table.Figure.Score;
import io.turnout.benchmarks.table.Pace;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A load on a warm broker. */
record Steady(Load load) implements Scenario {
    private static final Duration SLICE = Duration.ofMillis(500);
    private static final Duration MEASURED = Pace.of(Duration.ofMillis(1500));
    private static final long QUIET_COMPILER_MILLIS = 25;
    private static final int MOST_SLICES_AT_FIRST = 20;
    private static final int MOST_SLICES = 6;

    /** One stall of the machine is enough to set a spell's p99. */
    private static final int SPELLS_AT_A_FIXED_RATE = 7;

    private static final Map<Metric, Double> PERCENTILES =
            Map.of(Metric.P50, 50.0, Metric.P90, 90.0, Metric.P99, 99.0, Metric.P99_9, 99.9);

    @Override
    public Map<Metric, Score> run(Stage stage, Protocol protocol) throws IOException {
        Running broker = stage.running();
        try (Generator generator = stage.connect(protocol, address -> new Generator(address, load))) {
            if (!Pace.BRIEF) {
                warmUp(generator, broker, stage.takeFirstUse(protocol));
            }
            List<Map<Metric, Score>> spells = new ArrayList<>();
            for (int i = load.offered() > 0 ? SPELLS_AT_A_FIXED_RATE : 1; i > 0; i--) {
                spells.add(measure(generator, broker));
            }
            generator.finish();
            return Maps.toMap(spells.get(0).keySet(), metric -> median(spells, metric));
        }
    }

    private static Map<Metric, Score> measure(Generator generator, Running broker) throws IOException {
        double allocated = broker.counters().allocatedBytes();
        Duration cpu = broker.cpuTime();
        Outcome outcome = generator.drive(MEASURED);
        double cpuNanos = (double) broker.cpuTime().minus(cpu).toNanos();
        double bytes = (broker.counters().allocatedBytes() - allocated) / outcome.delivered();
        Map<Metric, Score> scores = new EnumMap<>(Metric.class);
        scores.put(Metric.RATE, new Score(outcome.rate(), "/s", bytes));
        scores.put(Metric.CPU, new Score(cpuNanos / outcome.delivered(), "ns", bytes));
        PERCENTILES.forEach((metric, percentile) -> scores.put(
                metric, new Score(outcome.latencyNanos().getValueAtPercentile(percentile) / 1e3, "us", bytes)));
        return scores;
    }

    /** Returns the median figure, with the garbage of all the spells. */
    private static Score median(List<Map<Metric, Score>> spells, Metric metric) {
        List<Score> scores = spells.stream()
                .map(spell -> requireNonNull(spell.get(metric)))
                .sorted(Comparator.comparingDouble(Score::value))
                .toList();
        Score middle = scores.get(scores.size() / 2);
        double bytes = scores.stream().mapToDouble(Score::bytesPerEvent).sum() / scores.size();
        return new Score(middle.value(), middle.unit(), bytes);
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
