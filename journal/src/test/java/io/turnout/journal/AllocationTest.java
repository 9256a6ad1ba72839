package io.turnout.journal;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import io.turnout.journal.spi.EventCursor;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AllocationTest {
    private static final int EVENTS = 8_000_000;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final String[] keys = IntStream.range(0, 700).mapToObj(Samples::key).toArray(String[]::new);
    private final byte[] record = new byte[64];
    private final AtomicLong followed = new AtomicLong();
    private Publisher publisher;
    private Journal journal;
    private RecordLog log;
    private EventCursor cursor;

    /** The count takes in the start of a new file, which is the only thing that allocates. */
    @Test
    void recordingSyncingFollowingAndReadingBackMakeNoGarbage(@TempDir Path warmUp, @TempDir Path directory)
            throws Exception {
        try (Engine engine = Engine.start()) { // lets the JVM load and link all that starts a file
            attach(engine, Journal.builder(warmUp).fileBytes(Samples.MIB));
            work(20_000, new byte[4000]);
            cursor.close();
        }
        try (Engine engine = Engine.start()) {
            attach(engine, Journal.builder(directory));
            work(20_000, new byte[4000]);
            work(1_000_000, new byte[16]);

            int files = journal.info().files();
            long[] threads = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().startsWith("turnout") || thread.equals(Thread.currentThread()))
                    .mapToLong(Thread::getId)
                    .toArray();
            long before =
                    LongStream.of(THREADS.getThreadAllocatedBytes(threads)).sum();
            work(EVENTS, new byte[16]);
            long after = LongStream.of(THREADS.getThreadAllocatedBytes(threads)).sum();
            cursor.close();

            assertThat(threads).hasSizeGreaterThanOrEqualTo(5);
            assertThat(journal.info().files()).isGreaterThan(files);
            assertThat((double) (after - before) / EVENTS).isLessThan(0.01);
        }
    }

    private void attach(Engine engine, JournalBuilder options) {
        publisher = engine.publisher();
        journal = options.attach(engine);
        followed.set(0);
        journal.replay().patterns("sample.0.#").follow().start(event -> followed.lazySet(event.sequence()));
        log = ((JournalAccess) journal).openRecordLog(() -> {});
        cursor = ((JournalAccess) journal).openEventCursor();
    }

    private void work(int events, byte[] body) throws InterruptedException {
        for (int i = 1; i <= events; i++) {
            long sequence = publisher.publish(keys[i % keys.length], body);
            if (i % 500 == 0) {
                log.hold(sequence, log.append(RecordKind.ENQUEUE, sequence, record, 0, record.length));
            }
            if (i % 20_000 == 0) {
                journal.awaitSynced(sequence);
                if (cursor.read(sequence - 5000) == null) {
                    throw new AssertionError("a synced event cannot be read back");
                }
            }
        }
        long last = publisher.publish(keys[0], body);
        while (followed.get() < last) {
            Thread.sleep(1);
        }
    }
}
