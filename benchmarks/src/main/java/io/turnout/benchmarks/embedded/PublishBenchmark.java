package io.turnout.benchmarks.embedded;

import io.turnout.benchmarks.Row;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Events a second from one publisher to one handler. A round ends when the handler has had all of it. */
@Row(
        name = "Publish to handler, key as text",
        peers = {"clockAndClaimAlone", "vertx", "guava", "artemis"},
        targets = {"vertx=2", "guava=2", "artemis=40"})
@Row(name = "Publish to handler, key as text, clock off", turnout = "turnoutTextNoClock", peers = "vertx")
@Row(
        name = "Publish to handler, pre-resolved key",
        turnout = "turnoutResolved",
        peers = {"aeron", "disruptor", "disruptorForOneThread"},
        targets = "aeron=1")
@Row(
        name = "Publish to handler, batches of 100",
        turnout = "turnoutBatched",
        peers = {"aeron", "disruptor", "disruptorForOneThread"},
        targets = "aeron=2")
@Row(
        name = "Publish to handler, pre-resolved, clock off",
        turnout = "turnoutNoClock",
        peers = {"aeron", "disruptor"})
@State(Scope.Thread)
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.SECONDS)
@OperationsPerInvocation(PublishBenchmark.ROUND)
public class PublishBenchmark extends RouteContest {
    static final int ROUND = 100 * Route.KEYS;

    public PublishBenchmark() {
        super(ROUND);
    }

    @Benchmark
    public void turnout() throws Exception {
        round();
    }

    @Benchmark
    public void turnoutResolved() throws Exception {
        round();
    }

    @Benchmark
    public void turnoutBatched() throws Exception {
        round();
    }

    @Benchmark
    public void turnoutNoClock() throws Exception {
        round();
    }

    @Benchmark
    public void turnoutTextNoClock() throws Exception {
        round();
    }

    @Benchmark
    public void clockAndClaimAlone() throws Exception {
        round();
    }

    @Benchmark
    public void vertx() throws Exception {
        round();
    }

    @Benchmark
    public void guava() throws Exception {
        round();
    }

    @Benchmark
    public void artemis() throws Exception {
        round();
    }

    @Benchmark
    public void aeron() throws Exception {
        round();
    }

    @Benchmark
    public void disruptor() throws Exception {
        round();
    }

    @Benchmark
    public void disruptorForOneThread() throws Exception {
        round();
    }

    private void round() throws Exception {
        for (int sent = 0; sent < ROUND; sent += Route.KEYS) {
            route.publishAll();
        }
        arrivals.awaitRound();
    }
}
