package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.Chart;
import io.turnout.benchmarks.load.Load;
import io.turnout.benchmarks.load.Protocol;
import io.turnout.benchmarks.table.Figure;
import io.turnout.benchmarks.table.Line;
import io.turnout.benchmarks.table.Line.Peer;
import io.turnout.benchmarks.table.Results;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One wire line of the table, which fills up as each of its brokers has its turn. */
final class WireRow {
    final String work;
    final Scenario scenario;
    final Metric metric;

    private final Entrant turnout;
    private final Map<Entrant, Figure> figures = new HashMap<>();
    private List<Entrant> peers = List.of();
    private double target;
    private double limit;
    private boolean allocates;
    private @Nullable Chart chart;
    private double x;

    WireRow(String work, Entrant turnout, Scenario scenario, Metric metric) {
        this.work = work;
        this.turnout = turnout;
        this.scenario = scenario;
        this.metric = metric;
    }

    static WireRow rate(String work, Entrant turnout, Load load) {
        return new WireRow(work, turnout, new Steady(load), Metric.RATE);
    }

    /** Sets the peers, and the ratio to reach against the best of them or 0. */
    WireRow against(double ratio, Entrant... others) {
        target = ratio;
        peers = List.of(others);
        return this;
    }

    WireRow under(double figure) {
        limit = figure;
        return this;
    }

    /** Says that Turnout allocates here by design. */
    WireRow allocating() {
        allocates = true;
        return this;
    }

    WireRow plotted(Chart in, double at) {
        chart = in;
        x = at;
        return this;
    }

    Stream<Entrant> entrantsOf(Broker broker) {
        return Stream.concat(Stream.of(turnout), peers.stream()).filter(entrant -> entrant.broker() == broker);
    }

    void score(Entrant entrant, Figure figure) {
        figures.put(entrant, figure);
    }

    void report(Results results) {
        List<Peer> others = peers.stream()
                .map(peer -> new Peer(label(peer), figure(peer), peer.target()))
                .toList();
        Line line = new Line(work, figure(turnout), others, target, allocates, limit);
        if (chart != null) {
            results.plot(chart, x, turnout.broker().label, line);
        }
        results.put(line);
    }

    private Figure figure(Entrant entrant) {
        return figures.getOrDefault(entrant, Figure.Missing.NOT_RUN);
    }

    private String label(Entrant peer) {
        boolean obvious = peer.protocol() == turnout.protocol() || peer.protocol() == Protocol.NATS;
        return peer.broker().label + (obvious ? "" : " (" + peer.protocol().label() + ")");
    }
}
