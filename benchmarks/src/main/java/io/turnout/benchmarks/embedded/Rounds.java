package io.turnout.benchmarks.embedded;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * Deliveries a second, in rounds whose size depends on a parameter. JMH needs a fixed count of operations for each call,
 * so each call stands for one delivery, and the last call of a round does the work of all.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.SECONDS)
@Fork(1)
@Warmup(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public abstract class Rounds {
    int deliveriesPerRound;
    private int owed;

    /** Publishes a round, and returns when all of it has been handled. */
    abstract void round() throws Exception;

    final void deliverOne() throws Exception {
        if (++owed == deliveriesPerRound) {
            owed = 0;
            round();
        }
    }

    static boolean isTurnout(BenchmarkParams params) {
        return params.getBenchmark().endsWith(".turnout");
    }
}
