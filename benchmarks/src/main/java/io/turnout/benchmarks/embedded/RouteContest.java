package io.turnout.benchmarks.embedded;

import com.lmax.disruptor.dsl.ProducerType;
import io.turnout.engine.Engine;
import io.turnout.engine.WaitStrategy;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/** Gives each benchmark method the route of the contestant that it is named after. */
@State(Scope.Thread)
@Fork(1)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH runs the set-up first
public abstract class RouteContest {
    final Arrivals arrivals;
    Route route;

    RouteContest(int roundSize) {
        arrivals = new Arrivals(roundSize);
    }

    @Setup
    public void open(BenchmarkParams params) throws Exception {
        String contestant =
                params.getBenchmark().substring(params.getBenchmark().lastIndexOf('.') + 1);
        route = switch (contestant) {
            case "turnout" -> new TurnoutRoute(Engine.builder(), false, arrivals);
            case "turnoutResolved" -> new TurnoutRoute(Engine.builder(), true, arrivals);
            case "turnoutBatched" -> new TurnoutRoute.Batched(arrivals);
            case "turnoutNoClock" -> new TurnoutRoute(Engine.builder().clock(() -> 0), true, arrivals);
            case "turnoutSpinning" -> waiting(WaitStrategy.BUSY_SPIN);
            case "turnoutYielding" -> waiting(WaitStrategy.YIELDING);
            case "turnoutSleeping" -> waiting(WaitStrategy.SLEEPING);
            case "turnoutTextNoClock" -> new TurnoutRoute(Engine.builder().clock(() -> 0), false, arrivals);
            case "clockAndClaimAlone" -> new FloorRoute(arrivals);
            case "vertx" -> new VertxRoute(arrivals);
            case "guava" -> new GuavaRoute(arrivals);
            case "artemis" -> new ArtemisRoute(arrivals);
            case "aeron" -> new AeronRoute(Route.BODY_BYTES, arrivals);
            case "disruptor" -> new DisruptorRoute(ProducerType.MULTI, arrivals);
            case "disruptorForOneThread" -> new DisruptorRoute(ProducerType.SINGLE, arrivals);
            default -> throw new IllegalArgumentException("no contestant " + contestant);
        };
    }

    @TearDown
    public void close() throws Exception {
        route.close();
    }

    private Route waiting(WaitStrategy strategy) {
        return new TurnoutRoute(Engine.builder().waitStrategy(strategy), true, arrivals);
    }
}
