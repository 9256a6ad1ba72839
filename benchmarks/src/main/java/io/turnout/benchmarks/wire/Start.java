package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.load.Generator;
import io.turnout.benchmarks.load.Load;
import io.turnout.benchmarks.load.Protocol;
import io.turnout.benchmarks.table.Figure.Score;
import io.turnout.benchmarks.table.Pace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** From starting the process, with no data, to a client's first subscription: the median of as many starts as fit. */
record Start() implements Scenario {
    private static final int MOST_STARTS = Pace.BRIEF ? 1 : 7;
    private static final double ENOUGH_MILLIS = 4000;

    @Override
    public Map<Metric, Score> run(Stage stage, Protocol protocol) throws IOException {
        List<Double> millis = new ArrayList<>();
        for (double total = 0; millis.size() < MOST_STARTS && total < ENOUGH_MILLIS; ) {
            stage.stop();
            long begun = System.nanoTime();
            stage.start(Set.of(protocol));
            stage.connect(protocol, address -> new Generator(address, Load.PLAIN))
                    .close();
            double taken = (System.nanoTime() - begun) / 1e6;
            millis.add(taken);
            total += taken;
        }
        stage.stop();
        Collections.sort(millis);
        return Map.of(Metric.START, new Score(millis.get((millis.size() - 1) / 2), "ms", Double.NaN));
    }
}
