package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.load.Generator;
import io.turnout.benchmarks.load.Load;
import io.turnout.benchmarks.load.Protocol;
import io.turnout.benchmarks.table.Figure.Score;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * RabbitMQ's own load tool in place of ours, as a check on it: one publisher with 1,000 unconfirmed, and one consumer.
 * The figure is the mean of the last seconds, when its JVM is warm.
 */
record PerfTest() implements Scenario {
    private static final int SECONDS = 9;
    private static final int MEASURED_SECONDS = 3;
    private static final Pattern RECEIVED = Pattern.compile("received: (\\d+) msg/s");

    @Override
    public Map<Metric, Score> run(Stage stage, Protocol protocol) throws IOException {
        stage.connect(protocol, address -> new Generator(address, Load.PLAIN)).close();
        String command = "-XX:+UseParallelGC -Dlogback.configurationFile=none"
                + " com.rabbitmq.perf.PerfTest --uri amqp://127.0.0.1:%d --time %d --size %d"
                + " --type topic --exchange perf --routing-key psim.event.CAM.1.MD_START --autoack --confirm 1000";
        String output = Program.java(
                        (Object[]) command.formatted(stage.running().port(protocol), SECONDS, Load.PLAIN.size())
                                .split(" ", -1))
                .output();
        List<Double> rates = RECEIVED.matcher(output)
                .results()
                .map(second -> Double.valueOf(second.group(1)))
                .toList();
        if (rates.size() < MEASURED_SECONDS) {
            throw new IOException("PerfTest printed too few rates: " + output);
        }
        double sum = rates.stream().skip(rates.size() - MEASURED_SECONDS).reduce(0.0, Double::sum);
        return Map.of(Metric.RATE, new Score(sum / MEASURED_SECONDS, "/s", Double.NaN));
    }
}
