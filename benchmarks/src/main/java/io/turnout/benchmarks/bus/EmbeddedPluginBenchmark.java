package io.turnout.benchmarks.bus;

import io.turnout.benchmarks.Row;
import io.turnout.bus.embedded.EmbeddedBus;
import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import io.turnout.engine.SubscriptionBuilder;
import java.util.function.UnaryOperator;
import org.openjdk.jmh.annotations.Benchmark;

/** The embedded plugin, beside handlers that read each event in place: on a shared lane, and isolated as its own are. */
@Row(name = "Bus plugin, embedded", target = 0.9, allocates = true)
public class EmbeddedPluginBenchmark extends Traffic {
    @Benchmark
    public void turnout() throws Exception {
        sendBatch(() -> throughPlugin(EmbeddedBus.register("bench", own(Engine.start()))));
    }

    @Benchmark
    public void bare() throws Exception {
        sendBatch(() -> direct(subscription -> subscription));
    }

    @Benchmark
    public void bareIsolated() throws Exception {
        sendBatch(() -> direct(subscription -> subscription.capacity(PREFETCH)));
    }

    private Sender direct(UnaryOperator<SubscriptionBuilder> choice) {
        Engine engine = own(Engine.start());
        choice.apply(engine.subscription(PATTERN)).start(event -> onReceived());
        Publisher publisher = engine.publisher();
        return () -> publisher.publish(KEY, BODY);
    }
}
