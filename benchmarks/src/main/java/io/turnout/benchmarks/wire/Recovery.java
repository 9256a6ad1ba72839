package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.load.Backlog;
import io.turnout.benchmarks.load.Protocol;
import io.turnout.benchmarks.table.Figure.Score;
import java.io.IOException;
import java.util.Map;

/** Fills a durable queue on a new broker, kills it, starts it again, and drains the queue. Nothing is warmed up. */
record Recovery(int messages) implements Scenario {
    @Override
    public Map<Metric, Score> run(Stage stage, Protocol protocol) throws IOException {
        Backlog backlog = new Backlog(messages);
        stage.stop(); // no other row's history is left to recover
        double filled = stage.connect(protocol, backlog::fill);
        stage.running().kill();
        long begun = System.nanoTime();
        stage.running().restart();
        Backlog.Drained drained = stage.connect(protocol, backlog::drain);
        return Map.of(
                Metric.RATE, new Score(filled, "/s", Double.NaN),
                Metric.START, new Score((drained.firstNanos() - begun) / 1e6, "ms", Double.NaN),
                Metric.DRAIN_RATE, new Score(drained.rate(), "/s", Double.NaN));
    }
}
