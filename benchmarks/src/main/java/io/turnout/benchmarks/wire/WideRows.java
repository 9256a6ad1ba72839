package io.turnout.benchmarks.wire;

import static io.turnout.benchmarks.load.Load.PLAIN;
import static io.turnout.benchmarks.load.Protocol.AMQP;
import static io.turnout.benchmarks.load.Protocol.STOMP;
import static io.turnout.benchmarks.wire.Entrant.ARTEMIS;
import static io.turnout.benchmarks.wire.Entrant.NATS;
import static io.turnout.benchmarks.wire.Entrant.inMemory;
import static io.turnout.benchmarks.wire.Entrant.rabbitMq;
import static io.turnout.benchmarks.wire.Entrant.turnout;
import static io.turnout.benchmarks.wire.WireRow.rate;

import io.turnout.benchmarks.Chart;
import io.turnout.benchmarks.load.Feature;
import io.turnout.benchmarks.load.Load;
import io.turnout.benchmarks.load.Load.Mode;
import io.turnout.benchmarks.load.Protocol;
import java.util.ArrayList;
import java.util.List;

/**
 * The rows that vary one thing widely, each beside one peer that Turnout must not lose to. That is RabbitMQ; or NATS,
 * against {@code --memory}, at sizes that RabbitMQ would take minutes to set up.
 */
final class WideRows {
    private static final int BYTES_IN_FLIGHT = 16 << 20;
    private static final int DELIVERIES_IN_FLIGHT = 100_000;
    private static final int IN_FLIGHT_PER_PUBLISHER = 250;

    private WideRows() {}

    static List<WireRow> features() {
        Load acknowledged = PLAIN.withMode(Mode.ACK);
        Load headers = PLAIN.with(Feature.HEADERS);
        return List.of(
                feature("headers exchange, 1 binding", AMQP, headers),
                feature("headers exchange, 1,000 bindings", AMQP, headers.withIdleBindings(999)),
                feature("ten priorities, acknowledged", AMQP, acknowledged.with(Feature.PRIORITIES)),
                feature("time to live, acknowledged", AMQP, acknowledged.with(Feature.TTL)),
                feature("dead letters", AMQP, PLAIN.with(Feature.DEAD_LETTERS)),
                feature(
                                "1,000 bindings under churn",
                                AMQP,
                                PLAIN.with(Feature.CHURN).withIdleBindings(999))
                        .allocating(),
                rate("wire, features: STOMP selector", turnout(STOMP), PLAIN.with(Feature.SELECTOR))
                        .against(1, ARTEMIS),
                feature(Protocol.STOMP_WEBSOCKET.label(), Protocol.STOMP_WEBSOCKET, PLAIN),
                feature(Protocol.AMQP_TLS.label(), Protocol.AMQP_TLS, PLAIN).allocating(),
                feature(Protocol.STOMP_TLS.label(), Protocol.STOMP_TLS, PLAIN).allocating(),
                feature(Protocol.STOMP_WEBSOCKET_TLS.label(), Protocol.STOMP_WEBSOCKET_TLS, PLAIN)
                        .allocating());
    }

    static List<WireRow> bodySizes() {
        List<WireRow> journalled = new ArrayList<>();
        List<WireRow> inMemory = new ArrayList<>();
        for (int size : List.of(0, 64, 1 << 10, 16 << 10, 1 << 20, 16 << 20)) {
            Chart chart = Chart.THROUGHPUT_BY_BODY_SIZE;
            Load load = sized(size);
            String work = "wire, body sizes: " + chart.label(size);
            journalled.add(
                    rate(work, turnout(AMQP), load).against(1, rabbitMq(AMQP)).plotted(chart, size));
            inMemory.add(rate(work + ", `--memory`", inMemory(AMQP), load)
                    .against(1, NATS)
                    .plotted(chart, size));
        }
        journalled.addAll(inMemory);
        return journalled;
    }

    static List<WireRow> largeBodiesOnOtherProtocols() {
        return List.of(
                mebibyte(STOMP),
                mebibyte(Protocol.STOMP_WEBSOCKET),
                mebibyte(Protocol.AMQP_TLS).allocating());
    }

    static List<WireRow> scaleWithTheJournal() {
        List<WireRow> rows = new ArrayList<>();
        for (Protocol protocol : List.of(AMQP, STOMP)) {
            String work = "wire, scale with the journal: " + protocol.label() + ", ";
            rows.add(
                    rate(work + "64 publishers", turnout(protocol), crowded(64)).against(1, rabbitMq(protocol)));
            rows.add(rate(work + "fan-out to 100", turnout(protocol), fannedOut(100))
                    .against(1, rabbitMq(protocol)));
            rows.add(rate(work + "keys never repeat", turnout(protocol), PLAIN.withKeys(Load.NEVER_REPEATING))
                    .against(1, rabbitMq(protocol)));
        }
        Load churn = PLAIN.with(Feature.CHURN).withIdleBindings(99_999);
        rows.add(rate("wire, scale with the journal: AMQP, 100,000 bindings under churn", turnout(AMQP), churn)
                .allocating());
        return rows;
    }

    static List<WireRow> scale() {
        List<WireRow> rows = new ArrayList<>();
        for (int count : List.of(8, 64)) {
            rows.add(scale("%d publishers".formatted(count), crowded(count)));
        }
        for (int count : List.of(10, 100, 1000, 10_000)) {
            rows.add(scale("fan-out to %,d".formatted(count), fannedOut(count)));
        }
        Load neverRepeating = PLAIN.withKeys(Load.NEVER_REPEATING);
        rows.add(scale("1 binding, keys never repeat", neverRepeating));
        for (int count : List.of(1000, 1_000_000)) {
            rows.add(scale("%,d bindings".formatted(count), PLAIN.withIdleBindings(count - 1)));
            rows.add(scale(
                    "%,d bindings, keys never repeat".formatted(count), neverRepeating.withIdleBindings(count - 1)));
        }
        return rows;
    }

    static List<WireRow> backlogs() {
        List<WireRow> rows = new ArrayList<>();
        for (int messages : List.of(100_000, 1_000_000, 10_000_000)) {
            String work = "wire, backlogs: %,d durable, ".formatted(messages);
            Recovery scenario = new Recovery(messages);
            Entrant[] peer = messages > 100_000 ? new Entrant[0] : new Entrant[] {rabbitMq(AMQP)};
            rows.add(new WireRow(work + "filled", turnout(AMQP), scenario, Metric.RATE).against(1, peer));
            rows.add(new WireRow(work + "recovered after a kill", turnout(AMQP), scenario, Metric.START)
                    .against(1, peer));
            rows.add(new WireRow(work + "drained", turnout(AMQP), scenario, Metric.DRAIN_RATE).against(1, peer));
        }
        return rows;
    }

    static List<WireRow> clientCommands() {
        return List.of(
                new WireRow(
                        "command line: `listen`, 100,000 messages", turnout(AMQP), new Listening(100_000), Metric.RATE),
                new WireRow(
                        "command line: `listen`, 1,000,000 messages",
                        turnout(AMQP),
                        new Listening(1_000_000),
                        Metric.RATE),
                new WireRow("command line: `send`", turnout(AMQP), new Sending(), Metric.START));
    }

    private static WireRow mebibyte(Protocol protocol) {
        return rate("wire, body sizes: 1 MiB, `--memory`, " + protocol.label(), inMemory(protocol), sized(1 << 20))
                .against(1, rabbitMq(protocol));
    }

    private static Load sized(int size) {
        Load load = PLAIN.withSize(size);
        return (long) size * load.window() > BYTES_IN_FLIGHT
                ? load.withWindow(Math.max(4, BYTES_IN_FLIGHT / size)).withKeys(1)
                : load;
    }

    private static Load crowded(int publishers) {
        return PLAIN.withPublishers(publishers).withWindow(publishers * IN_FLIGHT_PER_PUBLISHER);
    }

    private static Load fannedOut(int subscribers) {
        return PLAIN.withSubscribers(subscribers)
                .withWindow(Math.min(PLAIN.window(), DELIVERIES_IN_FLIGHT / subscribers));
    }

    private static WireRow feature(String name, Protocol protocol, Load load) {
        return rate("wire, features: " + name, turnout(protocol), load).against(1, rabbitMq(protocol));
    }

    private static WireRow scale(String name, Load load) {
        return rate("wire, scale with `--memory`: " + name, inMemory(AMQP), load)
                .against(1, NATS);
    }
}
