package io.turnout.benchmarks.wire;

import static io.turnout.benchmarks.load.Load.PLAIN;

import io.turnout.benchmarks.load.Address;
import io.turnout.benchmarks.load.Backlog;
import io.turnout.benchmarks.load.Bystander;
import io.turnout.benchmarks.load.Generator;
import io.turnout.benchmarks.load.HeavyClient;
import io.turnout.benchmarks.load.Protocol;
import io.turnout.benchmarks.table.Figure.Score;
import io.turnout.benchmarks.table.Pace;
import io.turnout.benchmarks.table.Progress;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** One client's heavy work on a new broker, and the longest that a bystander waits beside it. A tenth of the work warms both up. */
enum HeavyWork implements Scenario {
    FLOOD("a flood, 100,000 in flight", 5_000_000) {
        @Override
        long longestWait(Stage stage, Address address, int messages) throws IOException, InterruptedException {
            try (Generator generator = new Generator(address, PLAIN.withWindow(100_000))) {
                return beside(address, () -> generator.drive(limit(), messages));
            }
        }
    },
    COMMIT("a commit of 400,000 messages", 400_000) {
        @Override
        long longestWait(Stage stage, Address address, int messages) throws IOException, InterruptedException {
            try (HeavyClient client = new HeavyClient(address)) {
                return beside(address, () -> client.commit(messages));
            }
        }
    },
    DELETION("deleting an exchange with 500,000 bindings", 500_000) {
        @Override
        long longestWait(Stage stage, Address address, int bindings) throws IOException, InterruptedException {
            try (HeavyClient client = new HeavyClient(address)) {
                client.declareExchange(bindings);
                return beside(address, client::deleteExchange);
            }
        }
    },
    FAN_OUT("300 MB to 10,000 subscribers", 30) {
        @Override
        long longestWait(Stage stage, Address address, int messages) throws IOException, InterruptedException {
            try (Generator generator =
                    new Generator(address, PLAIN.withSize(1024).withSubscribers(10_000))) {
                return beside(address, () -> generator.drive(limit(), messages));
            }
        }
    },
    COLD_BACKLOG("a cold backlog of 2,000,000", 2_000_000) {
        @Override
        long longestWait(Stage stage, Address address, int messages) throws IOException, InterruptedException {
            Backlog backlog = new Backlog(messages);
            backlog.fill(address);
            emptyPageCache(stage.dataDirectory());
            return beside(address, () -> backlog.drain(address));
        }
    };

    final String label;
    private final int size;

    HeavyWork(String label, int size) {
        this.label = label;
        this.size = size;
    }

    /** Sets the work up at this size, and returns the bystander's longest wait while it is done, in nanoseconds. */
    abstract long longestWait(Stage stage, Address address, int size) throws IOException, InterruptedException;

    @Override
    public Map<Metric, Score> run(Stage stage, Protocol protocol) throws IOException, InterruptedException {
        stage.stop(); // so that no other row's garbage is collected meanwhile
        Address address = stage.connect(protocol, accepting -> {
            new Bystander(accepting).close();
            return accepting;
        });
        long nanos = longestWait(stage, address, size / 10);
        if (!Pace.BRIEF) {
            nanos = longestWait(stage, address, size);
        }
        stage.stop();
        return Map.of(Metric.LONGEST_WAIT, new Score(nanos / 1e6, "ms", Double.NaN));
    }

    @Override
    public Duration limit() {
        return Duration.ofMinutes(2);
    }

    static long beside(Address address, Bystander.Work work) throws IOException, InterruptedException {
        try (Bystander bystander = new Bystander(address)) {
            return bystander.longestWaitBeside(work);
        }
    }

    /** GNU dd has Linux drop a file's cached pages, which needs no privilege. Those that the broker has mapped stay. */
    static void emptyPageCache(Path directory) {
        String script = "sync && for file; do dd if=\"$file\" iflag=nocache count=0 status=none || exit; done";
        Object[] command = {"find", directory, "-type", "f", "-exec", "sh", "-c", script, "sh", "{}", "+"};
        try (Program program = Program.start(command)) {
            if (program.result().exitCode() == 0) {
                return;
            }
        } catch (UncheckedIOException notInstalled) {
            // It is reported below.
        }
        Progress.say("the page cache could not be emptied, so this backlog is not cold");
    }
}
