package io.turnout.benchmarks.embedded;

import io.turnout.benchmarks.Row;
import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/** Deliveries a second under one key, given as text, with many subscribers or many publishing threads. */
@Row(
        name = "Fan-out",
        params = {"publishers=1", "subscribers=10", "subscribers=100", "subscribers=10000"},
        target = 2)
@Row(
        name = "Publishing threads",
        params = {"subscribers=1", "publishers=2", "publishers=8", "publishers=64"},
        target = 2)
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH runs the set-up first
public class CrowdBenchmark extends Rounds {
    private static final int ROUND = 640_000;

    @Param({"1", "2", "8", "64"})
    public int publishers;

    @Param({"1", "10", "100", "10000"})
    public int subscribers;

    private Arrivals[] audience;
    private Route route;
    private Crew crew;

    @Setup
    public void open(BenchmarkParams params) {
        deliveriesPerRound = ROUND;
        int events = ROUND / subscribers;
        audience =
                Stream.generate(() -> new Arrivals(events)).limit(subscribers).toArray(Arrivals[]::new);
        route = isTurnout(params) ? new Wildcards(audience) : new VertxRoute(1, List.of(audience));
        crew = new Crew(publishers, () -> {
            for (int sent = 0; sent < events / publishers; sent++) {
                route.publish(0);
            }
        });
    }

    @TearDown
    public void close() throws Exception {
        crew.close();
        route.close();
    }

    @Benchmark
    public void turnout() throws Exception {
        deliverOne();
    }

    @Benchmark
    public void vertx() throws Exception {
        deliverOne();
    }

    @Override
    void round() {
        crew.runOnceEach();
        for (Arrivals arrivals : audience) {
            arrivals.sleepThroughRound();
        }
    }

    private static final class Wildcards extends Route {
        private final Engine engine = Engine.start();
        private final ThreadLocal<Publisher> publisher = ThreadLocal.withInitial(engine::publisher);

        Wildcards(Arrivals[] audience) {
            for (Arrivals arrivals : audience) {
                engine.subscribe("plant.#", arrivals);
            }
        }

        @Override
        void publish(int keyNumber) {
            publisher.get().publish(keys[keyNumber], body);
        }

        @Override
        public void close() {
            engine.close();
        }
    }
}
