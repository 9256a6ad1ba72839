package io.turnout.benchmarks.journal;

import io.turnout.benchmarks.Row;
import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import io.turnout.journal.Journal;
import io.turnout.testsupport.Scratch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Turnout matches each event among 1,000 bindings, hands it to a handler, and writes and checksums it with its key and
 * time, syncing in the background; a full ring holds the publisher to the journal's pace. Chronicle appends the body alone, unsynced.
 */
@Row(name = "Publish with the journal on, 100 bytes", target = 1)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class RecordBenchmark {
    /** An engine and a journal with their default options. */
    @State(Scope.Thread)
    public static class Journalled {
        final Scratch scratch = Scratch.create();
        final Engine engine = Engine.start();
        final Journal journal = Journal.attach(engine, scratch.path());
        final Publisher publisher = engine.publisher();
        final Traffic traffic = new Traffic();
        final byte[] body = Traffic.body(Traffic.BODY_BYTES);

        @Setup
        public void subscribe() {
            engine.subscription(IntStream.range(0, Traffic.KEYS)
                            .mapToObj(Journalled::pattern)
                            .toArray(String[]::new))
                    .start(event -> {});
        }

        /** Six in ten are exact, three have a star and one has a hash. */
        private static String pattern(int number) {
            String key = Traffic.key(number);
            return number % 10 < 6 ? key : key.replace("quote", number % 10 < 9 ? "*" : "#");
        }

        @TearDown
        public void close() {
            engine.close();
            scratch.close();
        }
    }

    /** A queue of its own. */
    @State(Scope.Thread)
    public static class Bare {
        final Scratch scratch = Scratch.create();
        final ChronicleQueue queue = Traffic.openChronicle(scratch.path());
        final ExcerptAppender appender = queue.createAppender();
        final byte[] body = Traffic.body(Traffic.BODY_BYTES);

        @TearDown
        public void close() {
            queue.close();
            scratch.close();
        }
    }

    @Benchmark
    public long turnout(Journalled state) {
        return state.publisher.publish(state.traffic.nextKey(), state.body);
    }

    @Benchmark
    public void chronicle(Bare state) {
        Traffic.append(state.appender, state.body);
    }
}
