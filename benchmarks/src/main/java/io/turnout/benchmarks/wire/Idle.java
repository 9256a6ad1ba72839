package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.load.Generator;
import io.turnout.benchmarks.load.Load;
import io.turnout.benchmarks.load.Protocol;
import io.turnout.benchmarks.table.Figure.Score;
import io.turnout.benchmarks.table.Pace;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/** The CPU time of a whole process that has had traffic, and has a subscriber. The system counts it in steps of 10 ms. */
record Idle(boolean embedded) implements Scenario {
    private static final Duration SETTLING = Duration.ofSeconds(1);
    private static final Duration MEASURED = Pace.of(Duration.ofSeconds(5));

    @Override
    public Map<Metric, Score> run(Stage stage, Protocol protocol) throws IOException, InterruptedException {
        if (embedded) {
            ((RunningJvm) stage.running()).program.awaitLine(IdleEngineMain.DELIVERED);
            return measure(stage.running());
        }
        try (Generator generator = stage.connect(protocol, address -> new Generator(address, Load.PLAIN))) {
            generator.drive(Duration.ZERO);
            return measure(stage.running());
        }
    }

    private static Map<Metric, Score> measure(Running process) throws InterruptedException {
        Thread.sleep(SETTLING.toMillis());
        Duration before = process.cpuTime();
        Thread.sleep(MEASURED.toMillis());
        double share = (double) process.cpuTime().minus(before).toNanos() / MEASURED.toNanos();
        return Map.of(Metric.CPU, new Score(100 * share, "% of a core", Double.NaN));
    }
}
