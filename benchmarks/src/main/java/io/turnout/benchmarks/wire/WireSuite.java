package io.turnout.benchmarks.wire;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.turnout.benchmarks.load.Protocol;
import io.turnout.benchmarks.table.Attempt;
import io.turnout.benchmarks.table.Figure;
import io.turnout.benchmarks.table.Progress;
import io.turnout.benchmarks.table.Results;
import io.turnout.benchmarks.table.Selection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs the wire rows, one broker at a time, so that none shares the machine with another. */
public final class WireSuite {
    private record Run(Scenario scenario, Protocol protocol) {}

    private WireSuite() {}

    /** Measures the rows that were asked for. */
    public static void run(Selection selection, Results results) {
        List<WireRow> rows = Stream.of(
                        TargetRows.throughput(Protocol.AMQP),
                        TargetRows.throughput(Protocol.STOMP),
                        TargetRows.latency(),
                        TargetRows.checks(),
                        WideRows.features(),
                        WideRows.bodySizes(),
                        WideRows.largeBodiesOnOtherProtocols(),
                        WideRows.scale(),
                        WideRows.scaleWithTheJournal(),
                        WideRows.backlogs(),
                        TargetRows.bystander(),
                        TargetRows.start(),
                        WideRows.clientCommands())
                .flatMap(List::stream)
                .filter(row -> selection.includes(row.work))
                .toList();
        rows.forEach(row -> row.report(results));
        for (Broker broker : Broker.values()) {
            measure(broker, rows, results);
        }
    }

    private static void measure(Broker broker, List<WireRow> rows, Results results) {
        Set<Protocol> protocols = rows.stream()
                .flatMap(row -> row.entrantsOf(broker))
                .map(Entrant::protocol)
                .collect(toSet());
        Map<Run, Function<Metric, Figure>> runs = new HashMap<>();
        try (Stage stage = new Stage(broker, protocols)) {
            for (WireRow row : rows) {
                row.entrantsOf(broker).forEach(entrant -> {
                    Figure figure = broker.isInstalled()
                            ? runs.computeIfAbsent(
                                            new Run(row.scenario, entrant.protocol()), run -> attempt(stage, run))
                                    .apply(row.metric)
                            : Figure.Missing.NOT_INSTALLED;
                    Progress.say(row.work + ": " + broker.label + " " + figure);
                    row.score(entrant, figure);
                    row.report(results);
                });
            }
        }
    }

    private static Function<Metric, Figure> attempt(Stage stage, Run run) {
        return Attempt.within(
                run.scenario().limit(),
                () -> {
                    Map<Metric, Figure.Score> scores = run.scenario().run(stage, run.protocol());
                    return metric -> requireNonNull(scores.get(metric));
                },
                missing -> {
                    stage.abandon();
                    return metric -> missing;
                });
    }
}
