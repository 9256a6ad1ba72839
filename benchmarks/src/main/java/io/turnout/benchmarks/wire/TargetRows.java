package io.turnout.benchmarks.wire;

import static io.turnout.benchmarks.load.Load.PLAIN;
import static io.turnout.benchmarks.load.Protocol.AMQP;
import static io.turnout.benchmarks.load.Protocol.STOMP;
import static io.turnout.benchmarks.wire.Entrant.ACTIVEMQ;
import static io.turnout.benchmarks.wire.Entrant.ARTEMIS;
import static io.turnout.benchmarks.wire.Entrant.NATS;
import static io.turnout.benchmarks.wire.Entrant.QPID;
import static io.turnout.benchmarks.wire.Entrant.inMemory;
import static io.turnout.benchmarks.wire.Entrant.rabbitMq;
import static io.turnout.benchmarks.wire.Entrant.turnout;
import static io.turnout.benchmarks.wire.WireRow.rate;

import io.turnout.benchmarks.Chart;
import io.turnout.benchmarks.load.Load;
import io.turnout.benchmarks.load.Load.Mode;
import io.turnout.benchmarks.load.Protocol;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The rows for which Turnout has a target of its own. */
final class TargetRows {
    private static final int LONGEST_WAIT_MILLIS = 50;
    private static final Load KIBIBYTE = PLAIN.withSize(1024);
    private static final Load FAN_OUT = PLAIN.withSubscribers(10);
    private static final Steady ONE_IN_FLIGHT = new Steady(PLAIN.withWindow(1));
    private static final Steady FIXED_RATE = new Steady(PLAIN.offering(10_000));

    private TargetRows() {}

    static List<WireRow> throughput(Protocol protocol) {
        String area = "wire, " + protocol.label() + ": ";
        Entrant ours = turnout(protocol);
        Entrant memory = inMemory(protocol);
        Entrant rabbit = rabbitMq(protocol);
        Entrant[] field = {QPID, ARTEMIS, ACTIVEMQ, rabbit};
        Entrant[] sameProtocol = protocol == AMQP
                ? new Entrant[] {QPID, rabbit.toBeatBy(20)}
                : new Entrant[] {ARTEMIS, ACTIVEMQ, rabbit.toBeatBy(30)};
        return List.of(
                rate(area + "transient", ours, PLAIN).against(10, sameProtocol),
                rate(area + "each acknowledged", ours, PLAIN.withMode(Mode.ACK)).against(8, field),
                rate(area + "1 KiB bodies", ours, KIBIBYTE).against(4, field),
                rate(area + "fan-out to 10", ours, FAN_OUT).against(15, field),
                rate(area + "durable, confirmed", ours, PLAIN.withMode(Mode.DURABLE))
                        .against(0, ARTEMIS.toBeatBy(5), rabbit.toBeatBy(10)),
                rate(area + "`--memory`", memory, PLAIN).against(1, NATS),
                rate(area + "`--memory`, 1 KiB", memory, KIBIBYTE).against(1, NATS),
                new WireRow(area + "`--memory`, CPU at fan-out 10", memory, new Steady(FAN_OUT), Metric.CPU)
                        .against(2, NATS));
    }

    static List<WireRow> latency() {
        List<WireRow> rows = new ArrayList<>();
        for (Protocol protocol : List.of(AMQP, STOMP)) {
            rows.add(latency(protocol, "one in flight, p50", ONE_IN_FLIGHT, Metric.P50, 2));
            rows.add(latency(protocol, "one in flight, p99", ONE_IN_FLIGHT, Metric.P99, 2));
        }
        rows.add(atFixedRate(AMQP, 50, Metric.P50, 2).plotted(Chart.LATENCY_BY_PERCENTILE, 50));
        rows.add(atFixedRate(AMQP, 90, Metric.P90, 1).plotted(Chart.LATENCY_BY_PERCENTILE, 90));
        rows.add(atFixedRate(AMQP, 99, Metric.P99, 2).plotted(Chart.LATENCY_BY_PERCENTILE, 99));
        rows.add(atFixedRate(AMQP, 99.9, Metric.P99_9, 1).plotted(Chart.LATENCY_BY_PERCENTILE, 99.9));
        rows.add(atFixedRate(STOMP, 50, Metric.P50, 2));
        rows.add(atFixedRate(STOMP, 99, Metric.P99, 2));
        return rows;
    }

    static List<WireRow> checks() {
        String noGarbage = "wire, checks: heap after 100 million messages under Epsilon GC";
        Entrant withoutGc = new Entrant(Broker.TURNOUT_WITHOUT_GC, AMQP);
        Entrant engine = new Entrant(Broker.EMBEDDED_ENGINE, AMQP);
        return List.of(
                new WireRow(noGarbage, withoutGc, new NoGarbage(100_000_000), Metric.HEAP)
                        .under(Launcher.HEAP_WITHOUT_GC_MIB),
                new WireRow("wire, checks: RabbitMQ's PerfTest", turnout(AMQP), new PerfTest(), Metric.RATE)
                        .against(1, rabbitMq(AMQP)),
                new WireRow("wire, checks: idle CPU", turnout(AMQP), new Idle(false), Metric.CPU).under(1),
                new WireRow("embedded: idle CPU", engine, new Idle(true), Metric.CPU).under(1));
    }

    static List<WireRow> bystander() {
        return Stream.of(HeavyWork.values())
                .map(work -> new WireRow(
                                "wire, a bystander's longest wait: beside " + work.label,
                                turnout(AMQP),
                                work,
                                Metric.LONGEST_WAIT)
                        .under(LONGEST_WAIT_MILLIS))
                .toList();
    }

    static List<WireRow> start() {
        Entrant artemis = new Entrant(Broker.ARTEMIS_IN_MEMORY, STOMP, 2);
        return List.of(
                new WireRow("start: to the first subscription, `--memory`", inMemory(STOMP), new Start(), Metric.START)
                        .against(1, artemis, ACTIVEMQ, QPID),
                new WireRow("start: to the first subscription, journal on", turnout(STOMP), new Start(), Metric.START)
                        .against(1, ARTEMIS, rabbitMq(STOMP)));
    }

    private static WireRow atFixedRate(Protocol protocol, double percentile, Metric metric, double overRabbitMq) {
        String name = "10,000 a second, " + Chart.LATENCY_BY_PERCENTILE.label(percentile);
        return latency(protocol, name, FIXED_RATE, metric, overRabbitMq);
    }

    private static WireRow latency(Protocol protocol, String name, Steady load, Metric metric, double overRabbitMq) {
        return new WireRow("wire, latency: " + protocol.label() + ", " + name, turnout(protocol), load, metric)
                .against(0, rabbitMq(protocol).toBeatBy(overRabbitMq), ARTEMIS, ACTIVEMQ, NATS);
    }
}
