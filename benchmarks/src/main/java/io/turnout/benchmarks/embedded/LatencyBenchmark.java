package io.turnout.benchmarks.embedded;

import io.turnout.benchmarks.Row;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time from publishing one event until the publisher sees that the handler has it, with one in flight. */
@Row(name = "Latency p50, default wait", peers = "vertx", params = "rate=100000", percentile = 50, target = 2)
@Row(name = "Latency p99, default wait", peers = "vertx", params = "rate=100000", percentile = 99, target = 2)
@Row(
        name = "Latency p50, spinning, pre-resolved key",
        turnout = "turnoutSpinning",
        peers = {"disruptor", "aeron"},
        params = "rate=100000",
        percentile = 50,
        targets = "disruptor=0.77")
@Row(
        name = "Latency p99, spinning, pre-resolved key",
        turnout = "turnoutSpinning",
        peers = {"disruptor", "aeron"},
        params = "rate=100000",
        percentile = 99,
        targets = "disruptor=0.77")
@Row(
        name = "Latency p50, yielding, pre-resolved key",
        turnout = "turnoutYielding",
        peers = "disruptor",
        params = "rate=100000",
        percentile = 50)
@Row(
        name = "Latency p50, sleeping, pre-resolved key",
        turnout = "turnoutSleeping",
        peers = "vertx",
        params = "rate=100000",
        percentile = 50)
@Row(name = "Latency p50, default wait, 1,000 a second", peers = "vertx", params = "rate=1000", percentile = 50)
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 8, time = 500, timeUnit = TimeUnit.MILLISECONDS) // until the compiler has left the second core
public class LatencyBenchmark extends RouteContest {
    @Param({"100000", "1000"})
    public long rate;

    private long lastStart;
    private int keyNumber;

    public LatencyBenchmark() {
        super(1);
    }

    @Setup(Level.Invocation)
    public void pace() {
        while (System.nanoTime() - lastStart < 1_000_000_000 / rate) {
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
