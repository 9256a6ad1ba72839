package io.turnout.benchmarks.matching;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.turnout.benchmarks.Row;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** A pattern that makes a backtracking matcher exponential. ActiveMQ has no such patterns. */
@Row(name = "Match five # on 60 words", target = 1)
@State(Scope.Thread)
public class LoopsBenchmark extends Contest {
    private final byte[] key = ("a.".repeat(59) + "a").getBytes(US_ASCII);

    @Override
    void prepare() {
        table.bind("#.a.#.a.#.a.#.a.#.b");
    }

    @Benchmark
    public int turnout() throws Exception {
        return table.match(key, 0, key.length);
    }

    @Benchmark
    public int qpid() throws Exception {
        return table.match(key, 0, key.length);
    }

    @Benchmark
    public int artemis() throws Exception {
        return table.match(key, 0, key.length);
    }
}
