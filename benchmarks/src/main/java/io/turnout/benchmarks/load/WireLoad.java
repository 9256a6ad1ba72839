package io.turnout.benchmarks.load;

import io.turnout.benchmarks.load.Generator.Outcome;
import io.turnout.benchmarks.load.Load.Mode;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the generator by hand, to load a broker that is being profiled. */
@Command(
        name = "WireLoad",
        description = "Loads a broker on loopback, as its guest, and checks every message.",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        sortOptions = false)
public final class WireLoad implements Callable<Integer> {
    @Option(names = "--port", required = true)
    int port;

    @Option(names = "--protocol", description = "AMQP, STOMP, STOMP_WEBSOCKET or NATS")
    Protocol protocol = Protocol.AMQP;

    @Option(names = "--mode", description = "${COMPLETION-CANDIDATES}")
    Mode mode = Load.PLAIN.mode();

    @Option(names = "--feature", description = "${COMPLETION-CANDIDATES}")
    Feature feature = Load.PLAIN.feature();

    @Option(names = "--size", description = "Bytes in a body")
    int size = Load.PLAIN.size();

    @Option(names = "--publishers")
    int publishers = Load.PLAIN.publishers();

    @Option(names = "--subscribers")
    int subscribers = Load.PLAIN.subscribers();

    @Option(names = "--window", description = "Most messages in flight; 1 measures latency")
    int window = Load.PLAIN.window();

    @Option(names = "--keys", description = "Distinct routing keys; 0 for a new one each time")
    int keys = Load.PLAIN.keys();

    @Option(names = "--bindings", description = "More bindings, which match nothing")
    int bindings;

    @Option(names = "--rate", description = "Messages offered a second, to measure latency; 0 for flat out")
    int rate;

    @Option(names = "--warmup", description = "Unmeasured seconds")
    int warmup = 2;

    @Option(names = "--seconds", description = "Measured seconds")
    int seconds = 5;

    /** Prints the rate, and the latency where it is measured. */
    public static void main(String[] arguments) {
        System.exit(new CommandLine(new WireLoad())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        Load load = new Load(mode, feature, size, publishers, subscribers, window, keys, bindings, rate);
        try (Generator generator = new Generator(protocol, port, load)) {
            generator.drive(Duration.ofSeconds(warmup));
            Outcome outcome = generator.drive(Duration.ofSeconds(seconds));
            generator.finish();
            System.out.printf(Locale.ROOT, "%,.0f delivered a second%n", outcome.rate());
            if (outcome.latencyNanos().getTotalCount() > 0) {
                System.out.printf(
                        Locale.ROOT,
                        "p50 %.1f us, p99 %.1f us%n",
                        outcome.latencyNanos().getValueAtPercentile(50) / 1e3,
                        outcome.latencyNanos().getValueAtPercentile(99) / 1e3);
            }
        }
        return 0;
    }
}
