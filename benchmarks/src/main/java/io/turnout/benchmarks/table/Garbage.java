package io.turnout.benchmarks.table;

import java.util.List;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;

/** Tells what a benchmark allocated from what JMH did around it. */
final class Garbage {
    private Garbage() {}

    /** Returns the bytes, or NaN where JMH's own samples would hide them. */
    static double perOperation(RunResult run) {
        if (run.getParams().getMode() == Mode.SampleTime) {
            return Double.NaN;
        }
        List<IterationResult> iterations =
                List.copyOf(run.getBenchmarkResults().iterator().next().getIterationResults());
        return iterations.stream()
                .limit(Math.max(1, iterations.size() - 1)) // the last includes the tear-down
                .mapToDouble(Garbage::perOperation)
                .average()
                .orElseThrow();
    }

    private static double perOperation(IterationResult iteration) {
        Result<?> allocation = iteration.getSecondaryResults().get("gc.alloc.rate.norm");
        return allocation == null ? Double.NaN : allocation.getScore();
    }
}
