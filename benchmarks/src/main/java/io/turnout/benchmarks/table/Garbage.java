package io.turnout.benchmarks.table;

import static java.util.Objects.requireNonNull;

import io.turnout.benchmarks.Allocations;
import java.util.List;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.ScalarResult;

/** Counts what a benchmark allocates. JMH's own profiler adds the kilobytes that JMH's main thread takes for each iteration. */
public final class Garbage implements InternalProfiler {
    private static final String LABEL = "garbage";

    private final Allocations allocations = new Allocations();
    private long before;

    @Override
    public String getDescription() {
        return "Bytes allocated for each operation";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        before = allocations.ofOtherThreads();
    }

    @Override
    public List<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        double bytes = (double) (allocations.ofOtherThreads() - before);
        return List.of(
                new ScalarResult(LABEL, bytes / result.getMetadata().getAllOps(), "B/op", AggregationPolicy.AVG));
    }

    static double perOperation(RunResult run) {
        List<IterationResult> iterations =
                List.copyOf(run.getBenchmarkResults().iterator().next().getIterationResults());
        return iterations.stream()
                .limit(Math.max(1, iterations.size() - 1)) // the last includes the tear-down
                .mapToDouble(iteration -> requireNonNull(
                                iteration.getSecondaryResults().get(LABEL))
                        .getScore())
                .average()
                .orElseThrow();
    }
}
