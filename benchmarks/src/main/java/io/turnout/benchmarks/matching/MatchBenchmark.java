package io.turnout.benchmarks.matching;

import io.turnout.benchmarks.Chart;
import io.turnout.benchmarks.Row;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Matching in tables of the sizes that every peer can build. */
@Row(name = "Match, 1,000 repeating keys", params = "keys=repeating", target = 4, chart = Chart.MATCH_REPEATING)
@Row(name = "Match, a million distinct keys", params = "keys=distinct", target = 2.5, chart = Chart.MATCH_DISTINCT)
@State(Scope.Thread)
public class MatchBenchmark extends MatchContest {
    @Param({"10", "1000"})
    public int bindings;

    @Override
    int bindings() {
        return bindings;
    }

    @Benchmark
    public int qpid() throws Exception {
        return matchNext();
    }
}
