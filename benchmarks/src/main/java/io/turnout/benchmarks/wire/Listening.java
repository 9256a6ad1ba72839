package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.ServerJar;
import io.turnout.benchmarks.load.Generator;
import io.turnout.benchmarks.load.Load;
import io.turnout.benchmarks.load.Protocol;
import io.turnout.benchmarks.table.Figure.Score;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** {@code turnout listen} beside the generator's own subscriber, from the first publish until it has printed them all. */
record Listening(int messages) implements Scenario {
    @Override
    public Map<Metric, Score> run(Stage stage, Protocol protocol) throws IOException {
        int port = stage.running().port(protocol);
        try (Generator generator = stage.connect(protocol, address -> new Generator(address, Load.PLAIN));
                Program listener = Program.start(
                        ServerJar.command("listen", "127.0.0.1", port, "amq.topic", "#", "--count", messages)
                                .toArray())) {
            listener.awaitLine("listening");
            long start = System.nanoTime();
            generator.drive(Duration.ofMinutes(1), messages);
            listener.process().onExit().orTimeout(1, TimeUnit.MINUTES).join();
            double rate = messages * 1e9 / (System.nanoTime() - start);
            if (listener.output().lines().count() != messages) {
                throw new IOException("listen did not print every message");
            }
            generator.finish();
            return Map.of(Metric.RATE, new Score(rate, "/s", Double.NaN));
        }
    }
}
