package io.turnout.benchmarks.matching;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/** Gives each benchmark method the table of the contestant that it is named after. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH runs the set-up first
public abstract class Contest {
    TopicTable table;

    abstract void prepare() throws Exception;

    @Setup
    public void open(BenchmarkParams params) throws Exception {
        String contestant =
                params.getBenchmark().substring(params.getBenchmark().lastIndexOf('.') + 1);
        table = switch (contestant) {
            case "turnout" -> new TurnoutTable();
            case "qpid" -> new QpidTable();
            case "artemis" -> new ArtemisTable();
            case "activeMq" -> new ActiveMqTable();
            default -> throw new IllegalArgumentException("no contestant " + contestant);
        };
        prepare();
    }

    @TearDown
    public void close() {
        table.close();
    }
}
