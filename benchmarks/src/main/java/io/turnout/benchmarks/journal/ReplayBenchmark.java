package io.turnout.benchmarks.journal;

import io.turnout.benchmarks.Row;
import io.turnout.engine.Engine;
import io.turnout.engine.Event;
import io.turnout.engine.EventHandler;
import io.turnout.journal.Journal;
import io.turnout.journal.JournalReader;
import io.turnout.journal.internal.format.Format;
import io.turnout.testsupport.Scratch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import net.openhft.chronicle.core.io.IOTools;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.wire.DocumentContext;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Reads 100-byte events from the page cache, and looks at the start of each body. Turnout checks all that it reads against
 * checksums; Chronicle's tailer reads in place, checks nothing and matches nothing.
 */
@Row(name = "Replay to a handler, all events", targets = "chronicle=2")
@Row(name = "Replay by a pattern that matches 1%", turnout = "turnoutPattern", peers = "chronicle", target = 2)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(ReplayBenchmark.EVENTS)
@Fork(1)
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 2, time = 1)
public class ReplayBenchmark {
    static final int EVENTS = 10_000_000;

    /** A recorded journal, and the handler of its events. */
    @State(Scope.Thread)
    public static class Recorded implements EventHandler {
        final Scratch scratch = Scratch.create();
        final JournalReader reader;
        long sum;

        public Recorded() {
            try (Engine engine = Engine.start()) {
                Journal.attach(engine, scratch.path());
                new Traffic().publish(engine, EVENTS, Traffic.body(Traffic.BODY_BYTES));
            }
            reader = JournalReader.open(scratch.path());
        }

        @Override
        public void onEvent(Event event) {
            sum += event.body().getLong(0);
        }

        @TearDown
        public void close() {
            reader.close();
            scratch.close();
        }
    }

    /** A queue with one excerpt for each event. */
    @State(Scope.Thread)
    public static class Bare {
        final Scratch scratch = Scratch.create();
        final ChronicleQueue queue = Traffic.openChronicle(scratch.path());

        @Setup
        public void fill() {
            byte[] body = Traffic.body(Traffic.BODY_BYTES);
            try (ExcerptAppender appender = queue.createAppender()) {
                for (int i = 0; i < EVENTS; i++) {
                    Traffic.append(appender, body);
                }
            }
        }

        @TearDown
        public void close() {
            queue.close();
            scratch.close();
        }
    }

    @Benchmark
    public long turnout(Recorded state) {
        return state.reader.replay().run(state) + state.sum;
    }

    @Benchmark
    public long turnoutPattern(Recorded state) {
        return state.reader.replay().patterns(Traffic.ONE_PERCENT).run(state) + state.sum;
    }

    /** The least that a checked replay can cost: it copies and checksums the journal's files, and decodes nothing. */
    @Benchmark
    public long checksumsAlone(Recorded state) throws IOException {
        CRC32C crc = new CRC32C();
        byte[] block = new byte[Format.BLOCK_BYTES];
        try (Stream<Path> tree = Files.walk(state.scratch.path())) {
            for (Path path :
                    tree.filter(file -> file.toString().endsWith(".cq4")).toList()) {
                try (FileChannel file = FileChannel.open(path)) {
                    ByteBuffer mapping = file.map(FileChannel.MapMode.READ_ONLY, 0, file.size());
                    while (mapping.remaining() >= block.length) {
                        mapping.get(block);
                        crc.update(block);
                    }
                    IOTools.clean(mapping);
                }
            }
        }
        return crc.getValue();
    }

    @Benchmark
    public long chronicle(Bare state) {
        long sum = 0;
        try (ExcerptTailer tailer = state.queue.createTailer()) {
            for (int i = 0; i < EVENTS; i++) {
                try (DocumentContext excerpt = tailer.readingDocument()) {
                    sum += excerpt.wire().bytes().readLong();
                }
            }
        }
        return sum;
    }
}
