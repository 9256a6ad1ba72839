package io.turnout.benchmarks.embedded;

import io.turnout.benchmarks.matching.Workload;
import io.turnout.engine.Batch;
import io.turnout.engine.Engine;
import io.turnout.engine.EngineBuilder;
import io.turnout.engine.Publisher;
import java.util.Arrays;

/** One subscription holds the workload's 1,000 bindings, wildcards included. */
class TurnoutRoute extends Route {
    final Publisher publisher;
    final CharSequence[] given;
    private final Engine engine;

    TurnoutRoute(EngineBuilder builder, boolean resolved, Arrivals arrivals) {
        this(builder, resolved, BODY_BYTES, arrivals);
    }

    TurnoutRoute(EngineBuilder builder, boolean resolved, int bodyBytes, Arrivals arrivals) {
        super(bodyBytes);
        engine = builder.start();
        engine.subscription(Workload.patterns(KEYS).toArray(String[]::new)).start(arrivals);
        publisher = engine.publisher();
        given = resolved ? Arrays.stream(keys).map(publisher::resolve).toArray(CharSequence[]::new) : keys;
    }

    @Override
    void publish(int keyNumber) {
        publisher.publish(given[keyNumber], body);
    }

    @Override
    public void close() {
        engine.close();
    }

    static final class Batched extends TurnoutRoute {
        private static final int BATCH = 100;

        Batched(Arrivals arrivals) {
            super(Engine.builder(), true, arrivals);
        }

        @Override
        void publishAll() {
            for (int first = 0; first < KEYS; first += BATCH) {
                try (Batch batch = publisher.batch()) {
                    for (int number = first; number < first + BATCH; number++) {
                        batch.publish(given[number], body);
                    }
                }
            }
        }
    }
}
