package io.turnout.benchmarks.bus;

import io.turnout.benchmarks.Row;
import io.turnout.bus.embedded.EmbeddedBus;
import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import org.openjdk.jmh.annotations.Benchmark;

/** The embedded plugin, beside an isolated subscription that reads each event in place. */
@Row(name = "Bus plugin, embedded", target = 0.9)
public class EmbeddedPluginBenchmark extends Traffic {
    @Benchmark
    public void turnout() throws Exception {
        sendBatch(() -> throughPlugin(EmbeddedBus.register("bench", own(Engine.start()))));
    }

    @Benchmark
    public void bare() throws Exception {
        sendBatch(() -> {
            Engine engine = own(Engine.start());
            engine.subscription(PATTERN).capacity(PREFETCH).start(event -> onReceived());
            Publisher publisher = engine.publisher();
            return () -> publisher.publish(KEY, BODY);
        });
    }
}
