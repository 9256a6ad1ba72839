package io.turnout.benchmarks.bus;

import io.turnout.benchmarks.load.Generator;
import io.turnout.benchmarks.load.Load;
import io.turnout.benchmarks.load.Protocol;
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
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.Semaphore;

/**
 * Prints how fast a bridge gets events through an AMQP broker's durable queue, beside the load generator's durable mode.
 * The one argument is the broker's port on loopback; without it, this starts RabbitMQ.
 */
public final class BridgeRate {
    private static final Duration WARM_UP = Duration.ofSeconds(10);
    private static final Duration MEASURED = Duration.ofSeconds(4);
    private static final int BACKLOG = 4_000;

    private BridgeRate() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length > 0) {
            compare(Integer.parseInt(arguments[0]));
            return;
        }
        try (RabbitMqNode node = RabbitMqNode.start()) {
            compare(node.amqpPort());
        }
    }

    private static void compare(int port) throws IOException, InterruptedException {
        double generated;
        try (Generator generator = new Generator(Protocol.AMQP, port, Load.PLAIN.withMode(Load.Mode.DURABLE))) {
            generator.drive(WARM_UP);
            generated = generator.drive(MEASURED).rate();
            generator.finish();
        }
        double bridged = bridge("amqp://127.0.0.1:" + port);
        System.out.printf(
                Locale.ROOT, "generator %,.0f/s, bridge %,.0f/s: %.2fx%n", generated, bridged, bridged / generated);
    }

    private static double bridge(String address) throws InterruptedException {
        try (Scratch scratch = Scratch.create();
                BrokerConnection consumer = BrokerConnection.open(address);
                Engine engine = Engine.start()) {
            Semaphore room = new Semaphore(BACKLOG);
            String key = "bridged." + UUID.randomUUID();
            consumer.subscribe(Source.topic(key).durable(key), message -> room.release());
            Bridge.to(address).outbound(key).start(engine, Journal.attach(engine, scratch.path()));
            publish(engine.publisher(), key, room, WARM_UP);
            return publish(engine.publisher(), key, room, MEASURED);
        }
    }

    /** Publishes as fast as the consumer receives, and returns that rate. */
    private static double publish(Publisher publisher, String key, Semaphore room, Duration time)
            throws InterruptedException {
        long start = System.nanoTime();
        long count = 0;
        for (; System.nanoTime() - start < time.toNanos(); count += Traffic.BATCH) {
            room.acquire(Traffic.BATCH);
            for (int i = 0; i < Traffic.BATCH; i++) {
                publisher.publish(key, Traffic.BODY);
            }
        }
        return count * 1e9 / (System.nanoTime() - start);
    }
}
