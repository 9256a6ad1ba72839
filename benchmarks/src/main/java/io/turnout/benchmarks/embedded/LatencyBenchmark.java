package io.turnout.benchmarks.embedded;

import io.turnout.benchmarks.Row;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time from publishing one event until the publisher sees that the handler has it, at 100,000 events a second. */
@Row(name = "Latency p50, default wait", peers = "vertx", percentile = 50, target = 2)
@Row(name = "Latency p99, default wait", peers = "vertx", percentile = 99, target = 2)
@Row(
        name = "Latency p50, spinning",
        turnout = "turnoutSpinning",
        peers = {"disruptor", "aeron"},
        percentile = 50,
        targets = "disruptor=0.77")
@Row(
        name = "Latency p99, spinning",
        turnout = "turnoutSpinning",
        peers = {"disruptor", "aeron"},
        percentile = 99,
        targets = "disruptor=0.77")
@Row(name = "Latency p50, yielding", turnout = "turnoutYielding", peers = "disruptor", percentile = 50)
@Row(name = "Latency p50, sleeping", turnout = "turnoutSleeping", peers = "vertx", percentile = 50)
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 8, time = 500, timeUnit = TimeUnit.MILLISECONDS) // until the compiler has left the second core
public class LatencyBenchmark extends RouteContest {
    private static final long INTERVAL_NANOS = 10_000;

    private long lastStart;
    private int keyNumber;

    public LatencyBenchmark() {
        super(1);
    }

    @Setup(Level.Invocation)
    public void pace() {
        while (System.nanoTime() - lastStart < INTERVAL_NANOS) {
            Thread.onSpinWait();
        }
        lastStart = System.nanoTime();
        keyNumber = (keyNumber + 1) % Route.KEYS;
    }

    @Benchmark
    public void turnout() throws Exception {
        handOver();
    }

    @Benchmark
    public void turnoutSpinning() throws Exception {
        handOver();
    }

    @Benchmark
    public void turnoutYielding() throws Exception {
        handOver();
    }

    @Benchmark
    public void turnoutSleeping() throws Exception {
        handOver();
    }

    @Benchmark
    public void vertx() throws Exception {
        handOver();
    }

    @Benchmark
    public void aeron() throws Exception {
        handOver();
    }

    @Benchmark
    public void disruptor() throws Exception {
        handOver();
    }

    private void handOver() throws Exception {
        route.publish(keyNumber);
        arrivals.awaitRound();
    }
}
