package io.turnout.benchmarks.journal;

import com.sun.nio.file.ExtendedOpenOption;
import io.turnout.benchmarks.Row;
import io.turnout.testsupport.Scratch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Shows what the disk allows: large events through the journal, beside the same bytes written to a file and synced. */
@Row(name = "Publish with the journal on, 1 MiB")
@State(Scope.Thread)
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.SECONDS)
@OperationsPerInvocation(DiskBenchmark.EVENTS_IN_FILE)
@Fork(1)
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 2, time = 1)
public class DiskBenchmark {
    static final int EVENTS_IN_FILE = 256;

    private final byte[] body = Traffic.body(1 << 20);

    /** A directory of its own, and the body off the heap. */
    @State(Scope.Thread)
    public static class Plain {
        final Scratch scratch = Scratch.create();
        final ByteBuffer body = ByteBuffer.allocateDirect(2 << 20)
                .alignedSlice(1 << 20)
                .put(Traffic.body(1 << 20))
                .flip();
        int files;

        @TearDown
        public void close() {
            scratch.close();
        }
    }

    @Benchmark
    public void turnout(RecordBenchmark.Journalled state) throws InterruptedException {
        long last = 0;
        for (int i = 0; i < EVENTS_IN_FILE; i++) {
            last = state.publisher.publish(state.traffic.nextKey(), body);
        }
        state.journal.awaitSynced(last);
    }

    @Benchmark
    public void plainFile(Plain state) throws IOException {
        write(state, StandardOpenOption.WRITE);
    }

    /** Past the page cache, which no file that is also mapped can safely be. */
    @Benchmark
    public void directWrites(Plain state) throws IOException {
        write(state, ExtendedOpenOption.DIRECT);
    }

    private static void write(Plain state, OpenOption manner) throws IOException {
        try (FileChannel file = FileChannel.open(
                state.scratch.path().resolve("file" + state.files++),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE,
                manner)) {
            for (int i = 0; i < EVENTS_IN_FILE; i++) {
                for (state.body.rewind(); state.body.hasRemaining(); ) {
                    file.write(state.body);
                }
            }
            file.force(false);
        }
    }
}
