package io.turnout.benchmarks.matching;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Matches the workload's keys in turn, from their bytes. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH runs the set-up first
public abstract class MatchContest extends Contest {
    private static final int REPEATING_KEYS = 1000;

    @Param({"repeating", "distinct"})
    public String keys;

    private byte[] bytes;
    private int next;

    abstract int bindings();

    @Override
    void prepare() throws Exception {
        bytes = Workload.keyBytes(keys.equals("repeating") ? REPEATING_KEYS : Workload.MOST_KEYS);
        Workload.patterns(bindings()).forEach(table::bind);
        for (int number = 0; number < Math.min(bindings(), REPEATING_KEYS); number++) {
            if (matchNext() == 0) {
                throw new IllegalStateException(Workload.key(number) + " missed " + Workload.pattern(number));
            }
        }
    }

    @Benchmark
    public int turnout() throws Exception {
        return matchNext();
    }

    @Benchmark
    public int artemis() throws Exception {
        return matchNext();
    }

    @Benchmark
    public int activeMq() throws Exception {
        return matchNext();
    }

    final int matchNext() throws Exception {
        int offset = next;
        next = offset + Workload.KEY_BYTES == bytes.length ? 0 : offset + Workload.KEY_BYTES;
        return table.match(bytes, offset, Workload.KEY_BYTES);
    }
}
