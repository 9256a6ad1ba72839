package io.turnout.benchmarks.wire;

import static java.util.Objects.requireNonNull;

import io.turnout.benchmarks.load.Protocol;
import io.turnout.benchmarks.table.Figure;
import io.turnout.benchmarks.table.Line;
import io.turnout.benchmarks.table.Line.Peer;
import io.turnout.benchmarks.table.Selection;
import io.turnout.benchmarks.wire.WireRow.Entrant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the wire rows, one broker at a time, so that none shares the machine with another. */
public final class WireSuite {
    private final Map<Entry, Figure> figures = new HashMap<>();

    private record Entry(WireRow row, Entrant entrant) {}

    private WireSuite() {}

    /** Returns a line for each row that was asked for. */
    public static List<Line> run(Selection selection) {
        List<WireRow> rows = WireRow.all().stream()
                .filter(row -> selection.includes(row.work()))
                .toList();
        WireSuite suite = new WireSuite();
        for (Broker broker : Broker.values()) {
            suite.measure(broker, rows);
        }
        return rows.stream().map(suite::line).toList();
    }

    private void measure(Broker broker, List<WireRow> rows) {
        try (Trials trials = new Trials(broker)) {
            for (WireRow row : rows) {
                Stream.concat(Stream.of(row.turnout()), row.peers().stream())
                        .filter(entrant -> entrant.broker() == broker)
                        .forEach(entrant -> {
                            Figure figure = trials.measure(entrant.protocol(), row.load(), row.metric());
                            System.err.println(row.work() + ": " + label(row, entrant) + " " + figure);
                            figures.put(new Entry(row, entrant), figure);
                        });
            }
        }
    }

    private Line line(WireRow row) {
        List<Peer> peers = row.peers().stream()
                .map(peer -> new Peer(label(row, peer), figure(row, peer), peer.target()))
                .toList();
        return new Line(row.work(), figure(row, row.turnout()), peers, row.target(), false);
    }

    private Figure figure(WireRow row, Entrant entrant) {
        return requireNonNull(figures.get(new Entry(row, entrant)));
    }

    private static String label(WireRow row, Entrant entrant) {
        boolean obvious = entrant.protocol() == row.turnout().protocol() || entrant.protocol() == Protocol.NATS;
        return entrant.broker().label + (obvious ? "" : " (" + entrant.protocol() + ")");
    }
}
