package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.load.Protocol;
import io.turnout.benchmarks.table.Figure.Score;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/** Something done to a broker and measured. Rows whose scenarios are equal share one run. */
interface Scenario {
    Map<Metric, Score> run(Stage stage, Protocol protocol) throws IOException, InterruptedException;

    /** Returns when to give up. */
    default Duration limit() {
        return Duration.ofSeconds(60);
    }
}
