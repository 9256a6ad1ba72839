package io.turnout.benchmarks.bus;

import io.turnout.benchmarks.load.Generator;
import io.turnout.benchmarks.load.Load;
import io.turnout.benchmarks.load.Protocol;
import io.turnout.benchmarks.table.Figure;
import io.turnout.benchmarks.table.Line;
import io.turnout.benchmarks.table.Selection;
import io.turnout.bridge.Bridge;
import io.turnout.bus.BrokerConnection;
import io.turnout.bus.Source;
import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import io.turnout.journal.Journal;
import io.turnout.testsupport.RabbitMqNode;
import io.turnout.testsupport.Scratch;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** How fast a bridge gets events through a durable queue of RabbitMQ, beside the load generator's durable mode. */
public final class BridgeSuite {
    private static final String WORK = "bus: Bridge to RabbitMQ, with confirms";
    private static final Duration BROKERS_WARM_UP = Duration.ofSeconds(3);
    private static final Duration BRIDGES_WARM_UP = Duration.ofSeconds(12);
    private static final Duration MEASURED = Duration.ofSeconds(4);
    private static final int BACKLOG = 4_000;

    private BridgeSuite() {}

    /** Returns the bridge's line, if it was asked for. */
    public static List<Line> run(Selection selection) {
        if (!selection.includes(WORK)) {
            return List.of();
        }
        if (!RabbitMqNode.isInstalled()) {
            return line(Figure.Missing.NOT_INSTALLED, Figure.Missing.NOT_INSTALLED);
        }
        System.err.println(WORK);
        try (RabbitMqNode node = RabbitMqNode.start()) {
            Figure generated = rate(generate(node.amqpPort()));
            return line(rate(bridge(node.amqpUri())), generated);
        } catch (Exception e) {
            System.err.println("  failed: " + e);
            return line(Figure.Missing.FAILED, Figure.Missing.FAILED);
        }
    }

    private static double generate(int port) throws IOException {
        try (Generator generator = new Generator(Protocol.AMQP, port, Load.PLAIN.withMode(Load.Mode.DURABLE))) {
            generator.drive(BROKERS_WARM_UP);
            double rate = generator.drive(MEASURED).rate();
            generator.finish();
            return rate;
        }
    }

    private static double bridge(String address) throws InterruptedException {
        try (Scratch scratch = Scratch.create();
                BrokerConnection consumer = BrokerConnection.open(address);
                Engine engine = Engine.start()) {
            Semaphore room = new Semaphore(BACKLOG);
            consumer.subscribe(Source.topic(Traffic.PATTERN).durable("bridged"), message -> room.release());
            Bridge.to(address).outbound(Traffic.PATTERN).start(engine, Journal.attach(engine, scratch.path()));
            publish(engine.publisher(), room, BRIDGES_WARM_UP);
            return publish(engine.publisher(), room, MEASURED);
        }
    }

    /** Publishes as fast as the consumer receives, and returns that rate. */
    private static double publish(Publisher publisher, Semaphore room, Duration time) throws InterruptedException {
        long start = System.nanoTime();
        long count = 0;
        for (; System.nanoTime() - start < time.toNanos(); count += Traffic.BATCH) {
            if (!room.tryAcquire(Traffic.BATCH, 10, TimeUnit.SECONDS)) {
                throw new IllegalStateException("events were lost");
            }
            for (int i = 0; i < Traffic.BATCH; i++) {
                publisher.publish(Traffic.KEYS[i % Traffic.KEYS.length], Traffic.BODY);
            }
        }
        return count * 1e9 / (System.nanoTime() - start);
    }

    private static Figure rate(double perSecond) {
        return new Figure.Score(perSecond, "/s", Double.NaN);
    }

    private static List<Line> line(Figure bridge, Figure generator) {
        return List.of(new Line(WORK, bridge, List.of(new Line.Peer("WireLoad", generator, 0)), 0.8, true));
    }
}
