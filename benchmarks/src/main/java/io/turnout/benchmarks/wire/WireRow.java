package io.turnout.benchmarks.wire;

import static io.turnout.benchmarks.load.Load.PLAIN;
import static io.turnout.benchmarks.load.Protocol.AMQP;
import static io.turnout.benchmarks.load.Protocol.STOMP;

import io.turnout.benchmarks.load.Load;
import io.turnout.benchmarks.load.Load.Mode;
import io.turnout.benchmarks.load.Protocol;
import java.util.ArrayList;
import java.util.List;

/**
 * One wire line of the table.
 *
 * @param target the ratio to reach against the best of the peers, or 0
 */
record WireRow(String name, Load load, Metric metric, Entrant turnout, double target, List<Entrant> peers) {
    private static final Entrant QPID = new Entrant(Broker.QPID, AMQP, 0);
    private static final Entrant ARTEMIS = new Entrant(Broker.ARTEMIS, STOMP, 0);
    private static final Entrant NATS = new Entrant(Broker.NATS, Protocol.NATS, 0);

    /** A broker, the protocol spoken to it, and the ratio to reach against it or 0. */
    record Entrant(Broker broker, Protocol protocol, double target) {
        Entrant toBeatBy(double ratio) {
            return new Entrant(broker, protocol, ratio);
        }
    }

    static List<WireRow> all() {
        List<WireRow> rows = new ArrayList<>();
        for (Protocol protocol : List.of(AMQP, STOMP)) {
            Entrant ours = new Entrant(Broker.TURNOUT, protocol, 0);
            Entrant inMemory = new Entrant(Broker.TURNOUT_IN_MEMORY, protocol, 0);
            Entrant rabbit = new Entrant(Broker.RABBITMQ, protocol, 0);
            List<Entrant> field = List.of(QPID, ARTEMIS, rabbit);
            List<Entrant> sameProtocol =
                    protocol == AMQP ? List.of(QPID, rabbit.toBeatBy(20)) : List.of(ARTEMIS, rabbit.toBeatBy(30));
            Load kibibyte = PLAIN.withSize(1024);
            Load fanOut = PLAIN.withSubscribers(10);
            rows.addAll(List.of(
                    new WireRow("transient", PLAIN, Metric.RATE, ours, 10, sameProtocol),
                    new WireRow("each acknowledged", PLAIN.withMode(Mode.ACK), Metric.RATE, ours, 8, field),
                    new WireRow("1 KiB bodies", kibibyte, Metric.RATE, ours, 4, field),
                    new WireRow(
                            "1 MiB bodies",
                            PLAIN.withSize(1 << 20).withWindow(16),
                            Metric.RATE,
                            ours,
                            0,
                            List.of(rabbit)),
                    new WireRow("fan-out to 10", fanOut, Metric.RATE, ours, 15, field),
                    new WireRow(
                            "durable, confirmed",
                            PLAIN.withMode(Mode.DURABLE),
                            Metric.RATE,
                            ours,
                            0,
                            List.of(ARTEMIS.toBeatBy(5), rabbit.toBeatBy(10))),
                    new WireRow(
                            "latency p50",
                            PLAIN.withWindow(1),
                            Metric.P50,
                            ours,
                            0,
                            List.of(rabbit.toBeatBy(2), ARTEMIS, NATS)),
                    new WireRow(
                            "latency p99",
                            PLAIN.withWindow(1),
                            Metric.P99,
                            ours,
                            0,
                            List.of(rabbit.toBeatBy(2), ARTEMIS, NATS)),
                    new WireRow("--memory", PLAIN, Metric.RATE, inMemory, 1, List.of(NATS)),
                    new WireRow("--memory, 1 KiB", kibibyte, Metric.RATE, inMemory, 1, List.of(NATS)),
                    new WireRow("--memory, CPU at fan-out 10", fanOut, Metric.CPU, inMemory, 2, List.of(NATS))));
        }
        rows.add(new WireRow(
                "start to first connection",
                PLAIN,
                Metric.START,
                new Entrant(Broker.TURNOUT_IN_MEMORY, STOMP, 0),
                2,
                List.of(new Entrant(Broker.ARTEMIS_IN_MEMORY, STOMP, 0))));
        return rows;
    }

    String work() {
        return "wire: " + turnout.protocol() + ", " + name;
    }
}
