package io.turnout.benchmarks.bus;

import io.turnout.benchmarks.load.Generator;
import io.turnout.benchmarks.load.Load;
import io.turnout.benchmarks.load.Protocol;
import io.turnout.benchmarks.table.Attempt;
import io.turnout.benchmarks.table.Figure;
import io.turnout.benchmarks.table.Line;
import io.turnout.benchmarks.table.Progress;
import io.turnout.benchmarks.table.Results;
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

/** How fast a bridge gets events through a durable queue of RabbitMQ, beside the load generator's durable mode. */
public final class BridgeSuite {
    private static final String WORK = "bus: Bridge to RabbitMQ, with confirms";
    private static final Duration LIMIT = Duration.ofSeconds(90);
    private static final Duration WARM_UP = Duration.ofSeconds(12);
    private static final Duration MEASURED = Duration.ofSeconds(4);

    private BridgeSuite() {}

    /** Measures the bridge's line, if it was asked for. */
    public static void run(Selection selection, Results results) {
        if (selection.includes(WORK)) {
            Progress.say(WORK);
            results.put(
                    RabbitMqNode.isInstalled()
                            ? Attempt.within(LIMIT, BridgeSuite::measure, missing -> line(missing, missing))
                            : line(Figure.Missing.NOT_INSTALLED, Figure.Missing.NOT_INSTALLED));
        }
    }

    private static Line measure() throws IOException {
        try (RabbitMqNode node = RabbitMqNode.start()) {
            Figure generated = generate(node.amqpPort());
            return line(Traffic.rate(traffic -> bridge(traffic, node.amqpUri()), WARM_UP, MEASURED), generated);
        }
    }

    private static Figure generate(int port) throws IOException {
        try (Generator generator = new Generator(Protocol.AMQP, port, Load.PLAIN.withMode(Load.Mode.DURABLE))) {
            generator.drive(WARM_UP);
            double rate = generator.drive(MEASURED).rate();
            generator.finish();
            return new Figure.Score(rate, "/s", Double.NaN);
        }
    }

    private static Traffic.Sender bridge(Traffic traffic, String address) {
        Scratch scratch = traffic.own(Scratch.create());
        traffic.own(BrokerConnection.open(address))
                .subscribe(Source.topic(Traffic.PATTERN).durable("bridged"), message -> traffic.onReceived());
        Engine engine = traffic.own(Engine.start());
        Bridge.to(address).outbound(Traffic.PATTERN).start(engine, Journal.attach(engine, scratch.path()));
        Publisher publisher = engine.publisher();
        return key -> publisher.publish(Traffic.KEYS[key], traffic.body);
    }

    private static Line line(Figure bridge, Figure generator) {
        return new Line(WORK, bridge, List.of(new Line.Peer("WireLoad", generator, 0)), 0.8, true);
    }
}
