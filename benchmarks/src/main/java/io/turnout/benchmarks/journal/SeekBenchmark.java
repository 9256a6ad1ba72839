package io.turnout.benchmarks.journal;

import io.turnout.benchmarks.Row;
import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import io.turnout.journal.Journal;
import io.turnout.journal.JournalReader;
import io.turnout.journal.Replay;
import io.turnout.testsupport.Scratch;
import java.time.Instant;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Opens a journal of 100 million small events (3 GB, in the page cache) and replays one, chosen at random. One
 * operation is one seek, and the aim is under 10 ms.
 */
@Row(name = "Seek in 100 million events", atMostNanos = 10e6, allocates = true)
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 1, time = 1)
public class SeekBenchmark {
    private static final int EVENTS = 100_000_000;

    @Param({"sequence", "time"})
    public String by = "";

    private final Scratch scratch = Scratch.create();
    private final SplittableRandom random = new SplittableRandom(3);

    @Setup
    public void record() {
        try (Engine engine = Engine.start()) {
            Journal.attach(engine, scratch.path());
            Publisher publisher = engine.publisher();
            Traffic traffic = new Traffic();
            byte[] body = Traffic.body(Long.BYTES);
            for (int i = 0; i < EVENTS; i++) {
                publisher.draft(traffic.nextKey()).timeNanos(i).publish(body);
            }
        }
    }

    @TearDown
    public void close() {
        scratch.close();
    }

    @Benchmark
    public long turnout() {
        int wanted = random.nextInt(EVENTS);
        Instant time = Instant.EPOCH.plusNanos(wanted);
        try (JournalReader reader = JournalReader.open(scratch.path())) {
            Replay replay = by.equals("time")
                    ? reader.replay().from(time).to(time)
                    : reader.replay().from(wanted).to(wanted);
            long found = replay.run(event -> {});
            if (found != 1) {
                throw new IllegalStateException("found " + found + " events in place of event " + wanted);
            }
            return found;
        }
    }
}
