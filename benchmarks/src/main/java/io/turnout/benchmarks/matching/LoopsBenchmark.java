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
    private static final int WORDS = 60;

    private final byte[] key = ("a.".repeat(WORDS - 1) + "------").getBytes(US_ASCII);
    private int number;

    @Override
    void prepare() {
        table.bind("#.a.#.a.#.a.#.a.#.b");
    }

    @Benchmark
    public int turnout() throws Exception {
        return matchNext();
    }

    @Benchmark
    public int qpid() throws Exception {
        return matchNext();
    }

    @Benchmark
    public int artemis() throws Exception {
        return matchNext();
    }

    /** Changes the last word each time, so that no cache can answer. */
    private int matchNext() throws Exception {
        number++;
        for (int at = 2 * (WORDS - 1), bits = number; at < key.length; at++, bits >>>= 4) {
            key[at] = (byte) ('c' + (bits & 15));
        }
        return table.match(key, 0, key.length);
    }
}
