package io.turnout.benchmarks.bus;

import io.turnout.benchmarks.Row;
import io.turnout.bus.embedded.EmbeddedBus;
import io.turnout.engine.Engine;
import io.turnout.engine.EventHandler;
import io.turnout.engine.Publisher;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * The embedded plugin, beside a handler on the engine with the same ring of its own. One reads each event in place. The
 * other makes a string of the key and a copy of the body, which is what a message that outlives its handler must cost.
 */
@Row(name = "Plugin, embedded", params = "shape=SMALL", target = 0.9, allocates = true)
@Row(name = "Plugin, embedded, 16 KiB", params = "shape=LARGE", target = 0.9, allocates = true)
@Row(name = "Plugin, embedded, one in flight", params = "shape=ONE_AT_A_TIME", allocates = true)
@Row(name = "Plugin, embedded, on lanes", turnout = "turnoutOnLanes", params = "shape=SMALL", allocates = true)
@Warmup(iterations = 2, time = 1)
public class EmbeddedPluginBenchmark extends PluginBenchmark {
    @Benchmark
    public void turnout() throws Exception {
        traffic.sendBatch(unused -> throughPlugin(EmbeddedBus.register("bench", traffic.own(Engine.start()))));
    }

    @Benchmark
    public void bare() throws Exception {
        traffic.sendBatch(unused -> direct(event -> traffic.onReceived()));
    }

    @Benchmark
    public void bareCopying(Blackhole sink) throws Exception {
        traffic.sendBatch(unused -> direct(event -> {
            sink.consume(event.key().toString());
            sink.consume(event.body().toArray());
            traffic.onReceived();
        }));
    }

    @Benchmark
    public void turnoutOnLanes() throws Exception {
        traffic.sendBatch(unused ->
                throughPlugin(EmbeddedBus.register("bench", traffic.own(Engine.start())) + "?isolated=false"));
    }

    private Traffic.Sender direct(EventHandler handler) {
        Engine engine = traffic.own(Engine.start());
        engine.subscription(Traffic.PATTERN).capacity(PREFETCH).start(handler);
        Publisher publisher = engine.publisher();
        return key -> publisher.publish(Traffic.KEYS[key], traffic.body);
    }
}
