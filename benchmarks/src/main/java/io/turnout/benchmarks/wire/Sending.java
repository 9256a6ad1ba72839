package io.turnout.benchmarks.wire;

import com.google.common.math.Quantiles;
import io.turnout.benchmarks.ServerJar;
import io.turnout.benchmarks.load.Generator;
import io.turnout.benchmarks.load.Load;
import io.turnout.benchmarks.load.Protocol;
import io.turnout.benchmarks.table.Figure.Score;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.util.Map;

/** {@code turnout send}, from the JVM's start to its end: the median of five. */
record Sending() implements Scenario {
    @Override
    public Map<Metric, Score> run(Stage stage, Protocol protocol) throws IOException {
        stage.connect(protocol, address -> new Generator(address, Load.PLAIN)).close(); // waits for the broker
        int port = stage.running().port(protocol);
        double[] millis = new double[5];
        for (int i = 0; i < millis.length; i++) {
            long start = System.nanoTime();
            Program.start(ServerJar.command("send", "127.0.0.1", port, "amq.topic", "bench", "hello")
                            .toArray())
                    .output();
            millis[i] = (System.nanoTime() - start) / 1e6;
        }
        return Map.of(Metric.START, new Score(Quantiles.median().compute(millis), "ms", Double.NaN));
    }
}
