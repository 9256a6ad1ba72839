package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.load.Generator;
import io.turnout.benchmarks.load.Load;
import io.turnout.benchmarks.load.Protocol;
import io.turnout.benchmarks.table.Figure.Score;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Routes so many messages, half over AMQP and half over STOMP, through a server that never collects garbage, and so dies
 * if it makes any. The figure is its heap at the end, which holds all that it has allocated since the JVM started.
 */
record NoGarbage(long messages) implements Scenario {
    @Override
    public Map<Metric, Score> run(Stage stage, Protocol unused) throws IOException {
        long warmUp = messages / 100;
        route(stage, warmUp);
        double before = stage.running().counters().allocatedBytes();
        route(stage, messages - warmUp);
        Running.Counters after = stage.running().counters();
        double bytes = (after.allocatedBytes() - before) / (messages - warmUp);
        return Map.of(Metric.HEAP, new Score(after.heapBytes() / (1 << 20), "MiB", bytes));
    }

    private void route(Stage stage, long count) throws IOException {
        for (Protocol protocol : List.of(Protocol.AMQP, Protocol.STOMP)) {
            try (Generator generator = stage.connect(protocol, address -> new Generator(address, Load.PLAIN))) {
                long delivered = generator.drive(limit(), count / 2).delivered();
                if (delivered != count / 2) {
                    throw new IOException("only " + delivered + " messages were routed in time");
                }
                generator.finish();
            }
        }
    }

    @Override
    public Duration limit() {
        return Duration.ofMinutes(3);
    }
}
