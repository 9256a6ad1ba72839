package io.turnout.benchmarks.matching;

import io.turnout.benchmarks.Row;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * Keeps a table at one size under churn. One operation removes the oldest binding, adds one that the table has not had
 * for as long, and matches a key. Binding allocates; events do not.
 */
@Row(name = "Unbind, bind and match", target = 1, allocates = true)
@Row(
        name = "Unbind, bind and match, among a million",
        params = "bindings=1000000",
        against = "bindings=100000",
        target = 0.8,
        allocates = true)
@State(Scope.Thread)
@Fork(
        value = 1,
        jvmArgsAppend = {"-Xms3g", "-Xmx3g"})
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init") // JMH runs the set-up first
public class BindBenchmark extends Contest {
    @Param({"100000", "1000000"})
    public int bindings;

    private final byte[] key = Workload.keyBytes(1);
    private List<String> patterns;
    private Runnable[] removers;
    private int next;

    @Override
    void prepare() {
        patterns = new ArrayList<>(Workload.patterns(bindings));
        removers = patterns.stream().map(table::bind).toArray(Runnable[]::new);
        Workload.patterns(bindings).forEach(pattern -> patterns.add(pattern.replace("dev", "sub")));
        next = bindings;
    }

    @Benchmark
    public int turnout() throws Exception {
        return churn();
    }

    @Benchmark
    public int artemis() throws Exception {
        return churn();
    }

    @Benchmark
    public int activeMq() throws Exception {
        return churn();
    }

    private int churn() throws Exception {
        removers[next % bindings].run();
        removers[next % bindings] = table.bind(patterns.get(next));
        next = (next + 1) % patterns.size();
        return table.match(key, 0, key.length);
    }
}
