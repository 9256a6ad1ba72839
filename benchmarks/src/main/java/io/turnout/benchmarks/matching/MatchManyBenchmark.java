package io.turnout.benchmarks.matching;

import io.turnout.benchmarks.Chart;
import io.turnout.benchmarks.Row;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Matching in tables too large for Qpid, whose cost of adding a binding grows with the table. */
@Row(name = "Match, 1,000 repeating keys", params = "keys=repeating", target = 4, chart = Chart.MATCH_REPEATING)
@Row(name = "Match, a million distinct keys", params = "keys=distinct", target = 2.5, chart = Chart.MATCH_DISTINCT)
@State(Scope.Thread)
public class MatchManyBenchmark extends MatchContest {
    @Param({"100000", "1000000"})
    public int bindings;

    @Override
    int bindings() {
        return bindings;
    }
}
