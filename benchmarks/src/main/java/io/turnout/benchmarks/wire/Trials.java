package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.load.Generator;
import io.turnout.benchmarks.load.Generator.Outcome;
import io.turnout.benchmarks.load.Load;
import io.turnout.benchmarks.load.Protocol;
import io.turnout.benchmarks.table.Figure;
import io.turnout.benchmarks.wire.Metric.Observation;
import io.turnout.testsupport.Scratch;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Measures one broker, which runs from the first load until this is closed. */
final class Trials implements AutoCloseable {
    /** For a JVM's first load on each protocol, when most of its code is compiled. */
    private static final Duration FIRST_WARM_UP = Duration.ofSeconds(8);

    private static final Duration WARM_UP = Duration.ofSeconds(2);
    private static final Duration MEASURED = Duration.ofSeconds(2);
    private static final Duration START_TIMEOUT = Duration.ofSeconds(30);
    private static final int STARTS = 5;

    private final Broker broker;
    private final Scratch directory = Scratch.create();
    private final Map<List<Object>, Observation> observations = new HashMap<>();
    private final Set<Protocol> warm = EnumSet.noneOf(Protocol.class);
    private volatile @Nullable Running running;

    Trials(Broker broker) {
        this.broker = broker;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    Figure measure(Protocol protocol, Load load, Metric metric) {
        if (!broker.isInstalled()) {
            return Figure.Missing.NOT_INSTALLED;
        }
        try {
            if (metric == Metric.START) {
                return medianStart(protocol);
            }
            Observation seen = observations.get(List.of(protocol, load));
            if (seen == null) {
                seen = observe(protocol, load);
                observations.put(List.of(protocol, load), seen);
            }
            return metric.of(seen);
        } catch (IOException | IllegalStateException e) {
            System.err.println("  failed: " + e);
            stop(); // what the failure left behind must not slow the next load
            return Figure.Missing.FAILED;
        }
    }

    @Override
    public synchronized void close() {
        stop();
        directory.close();
    }

    private Observation observe(Protocol protocol, Load load) throws IOException {
        Running process = running != null ? running : start();
        try (Generator generator = connect(process, protocol, load)) {
            if (broker.compilesAtRunTime()) {
                generator.drive(warm.add(protocol) ? FIRST_WARM_UP : WARM_UP);
            } else {
                generator.drive(WARM_UP.dividedBy(2));
            }
            double allocated = process.allocatedBytes();
            Duration cpu = process.cpuTime();
            Outcome outcome = generator.drive(MEASURED);
            long cpuNanos = process.cpuTime().minus(cpu).toNanos();
            Observation seen = new Observation(outcome, (double) cpuNanos, process.allocatedBytes() - allocated);
            generator.finish();
            return seen;
        }
    }

    private Figure medianStart(Protocol protocol) throws IOException {
        double[] millis = new double[STARTS];
        for (int i = 0; i < STARTS; i++) {
            stop();
            long begun = System.nanoTime();
            connect(start(), protocol, Load.PLAIN).close();
            millis[i] = (System.nanoTime() - begun) / 1e6;
        }
        stop();
        Arrays.sort(millis);
        return new Figure.Score(millis[STARTS / 2], "ms", Double.NaN);
    }

    private static Generator connect(Running process, Protocol protocol, Load load) throws IOException {
        long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
        while (true) {
            try {
                return new Generator(protocol, process.port(protocol), load);
            } catch (ConnectException e) {
                if (!process.isAlive() || System.nanoTime() - deadline > 0) {
                    throw new IOException("the broker did not start" + process.lastWords(), e);
                }
                LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
            }
        }
    }

    private Running start() {
        Running process = broker.start(directory.path());
        running = process;
        return process;
    }

    private void stop() {
        Running process = running;
        running = null;
        warm.clear();
        if (process != null) {
            process.close();
        }
    }
}
