package io.turnout.benchmarks.bus;

import io.turnout.benchmarks.Row;
import io.turnout.bus.embedded.EmbeddedBus;
import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import io.turnout.engine.SubscriptionBuilder;
import java.util.function.UnaryOperator;
import org.openjdk.jmh.annotations.Benchmark;

/** The embedded plugin, beside handlers that read each event in place and are isolated, or not, as its own are. */
@Row(name = "Plugin, embedded", peers = "bare", target = 0.9, allocates = true)
@Row(
        name = "Plugin, embedded, on lanes",
        turnout = "turnoutOnLanes",
        peers = "bareOnLanes",
        target = 0.9,
        allocates = true)
public class EmbeddedPluginBenchmark extends Traffic {
    @Benchmark
    public void turnout() throws Exception {
        sendBatch(() -> throughPlugin(EmbeddedBus.register("bench", own(Engine.start()))));
    }

    @Benchmark
    public void bareOnLanes() throws Exception {
        sendBatch(() -> direct(subscription -> subscription));
    }

    @Benchmark
    public void bare() throws Exception {
        sendBatch(() -> direct(subscription -> subscription.capacity(PREFETCH)));
    }

    @Benchmark
    public void turnoutOnLanes() throws Exception {
        sendBatch(() -> throughPlugin(EmbeddedBus.register("bench", own(Engine.start())) + "?isolated=false"));
    }

    private Sender direct(UnaryOperator<SubscriptionBuilder> choice) {
        Engine engine = own(Engine.start());
        choice.apply(engine.subscription(PATTERN)).start(event -> onReceived());
        Publisher publisher = engine.publisher();
        return key -> publisher.publish(KEYS[key], BODY);
    }
}
