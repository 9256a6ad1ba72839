package io.turnout.benchmarks.table;

import static java.util.Objects.requireNonNull;

import com.google.common.math.Quantiles;
import io.turnout.benchmarks.Jmh;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** One contestant's benchmark method. Rows that share it share its runs. */
final class JmhMethod {
    private static final Duration LIMIT = Duration.ofSeconds(90);

    private final BenchmarkListEntry entry;
    private final Map<String, String[]> parameters;
    private final Map<Map<String, String>, IntFunction<Figure>> runs = new HashMap<>();

    JmhMethod(BenchmarkListEntry entry) {
        this.entry = entry;
        this.parameters = new TreeMap<>(entry.getParams().orElse(Map.of()));
    }

    String name() {
        return entry.getUsername().substring(entry.getUsername().lastIndexOf('.') + 1);
    }

    /** Returns every combination of this method's parameter values. */
    List<Map<String, String>> combinations() {
        List<Map<String, String>> combinations = List.of(Map.of());
        for (var parameter : parameters.entrySet()) {
            List<Map<String, String>> longer = new ArrayList<>();
            for (Map<String, String> combination : combinations) {
                for (String value : parameter.getValue()) {
                    Map<String, String> next = new TreeMap<>(combination);
                    next.put(parameter.getKey(), value);
                    longer.add(next);
                }
            }
            combinations = longer;
        }
        return combinations;
    }

    /** Returns this method's combinations that do not contradict another method's. */
    List<Map<String, String>> combinationsLike(Map<String, String> other) {
        return combinations().stream()
                .filter(own -> own.entrySet().stream()
                        .allMatch(p ->
                                other.getOrDefault(p.getKey(), p.getValue()).equals(p.getValue())))
                .toList();
    }

    /** Returns the given percentile, or for 0 the mean. */
    Figure measure(Map<String, String> combination, int percentile) {
        return runs.computeIfAbsent(combination, this::run).apply(percentile);
    }

    private IntFunction<Figure> run(Map<String, String> combination) {
        Progress.say(entry.getUsername().replace("io.turnout.benchmarks.", "") + " " + combination);
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include("^" + Pattern.quote(entry.getUsername()) + "$")
                .mode(entry.getMode())
                .jvmArgsPrepend(Jmh.forkFlags().toArray(String[]::new))
                .addProfiler(Garbage.class)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        combination.forEach(options::param);
        if (Pace.BRIEF) {
            options.forks(1).warmupIterations(0).measurementIterations(1);
            options.measurementTime(TimeValue.milliseconds(Pace.MOMENT.toMillis()));
        }
        return Attempt.within(
                LIMIT,
                () -> {
                    RunResult result = new Runner(options.build()).runSingle();
                    return percentile -> score(result, percentile);
                },
                missing -> percentile -> missing);
    }

    private static Figure score(RunResult run, int percentile) {
        double bytes = Garbage.perOperation(run);
        double value = percentile == 0 ? run.getPrimaryResult().getScore() : median(run, "p" + percentile);
        double nanosPerUnit = run.getParams().getTimeUnit().toNanos(1);
        return run.getParams().getMode() == Mode.Throughput
                ? new Figure.Score(value * 1e9 / nanosPerUnit, "/s", bytes)
                : new Figure.Score(value * nanosPerUnit, "ns", bytes);
    }

    /** JMH itself would add up the iterations' counters. */
    private static double median(RunResult run, String counter) {
        double[] scores = run.getBenchmarkResults().stream()
                .flatMap(fork -> fork.getIterationResults().stream())
                .mapToDouble(iteration -> requireNonNull(
                                iteration.getSecondaryResults().get(counter))
                        .getScore())
                .toArray();
        return Quantiles.median().compute(scores);
    }
}
