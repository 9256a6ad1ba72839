package io.turnout.benchmarks.embedded;

import io.turnout.benchmarks.Row;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time from when an event is due until the publisher sees that the handler has it. The {@link Timetable} has the figures. */
@Row(name = "Latency p50, default wait", peers = "vertx", params = "rate=100000", percentile = 50, target = 2)
@Row(name = "Latency p90, default wait", peers = "vertx", params = "rate=100000", percentile = 90)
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
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
// Until the compiler has left the second core, and reflection has generated its accessor for the 16th call.
@Warmup(iterations = 18, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 1)
public class LatencyBenchmark extends RouteContest {
    @Param({"100000", "1000"})
    public long rate;

    public LatencyBenchmark() {
        super(1);
    }

    @Benchmark
    public void turnout(Timetable timetable) throws Exception {
        timetable.timeOne(route, arrivals);
    }

    @Benchmark
    public void turnoutSpinning(Timetable timetable) throws Exception {
        timetable.timeOne(route, arrivals);
    }

    @Benchmark
    public void turnoutYielding(Timetable timetable) throws Exception {
        timetable.timeOne(route, arrivals);
    }

    @Benchmark
    public void turnoutSleeping(Timetable timetable) throws Exception {
        timetable.timeOne(route, arrivals);
    }

    @Benchmark
    public void vertx(Timetable timetable) throws Exception {
        timetable.timeOne(route, arrivals);
    }

    @Benchmark
    public void aeron(Timetable timetable) throws Exception {
        timetable.timeOne(route, arrivals);
    }

    @Benchmark
    public void disruptor(Timetable timetable) throws Exception {
        timetable.timeOne(route, arrivals);
    }
}
