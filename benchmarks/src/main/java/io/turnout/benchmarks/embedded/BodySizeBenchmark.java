package io.turnout.benchmarks.embedded;

import io.turnout.benchmarks.Row;
import io.turnout.engine.Engine;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/** One publisher to one handler by the body's size, beside the one peer that also copies the body. */
@Row(name = "Body size, pre-resolved key", target = 1)
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH runs the set-up first
public class BodySizeBenchmark extends Rounds {
    private static final int ROUND_BYTES = 64 << 20;

    @Param({"0", "1024", "60000", "1048576", "16777216"})
    public int bytes;

    private Arrivals arrivals;
    private Route route;

    @Setup
    public void open(BenchmarkParams params) {
        deliveriesPerRound = ROUND_BYTES / Math.max(bytes, 1024);
        arrivals = new Arrivals(deliveriesPerRound);
        route = isTurnout(params)
                ? new TurnoutRoute(Engine.builder(), true, bytes, arrivals)
                : new AeronRoute(bytes, arrivals);
    }

    @TearDown
    public void close() throws Exception {
        route.close();
    }

    @Benchmark
    public void turnout() throws Exception {
        deliverOne();
    }

    @Benchmark
    public void aeron() throws Exception {
        deliverOne();
    }

    @Override
    void round() throws Exception {
        for (int sent = 0; sent < deliveriesPerRound; sent++) {
            route.publish(sent % Route.KEYS);
        }
        arrivals.awaitRound();
    }
}
