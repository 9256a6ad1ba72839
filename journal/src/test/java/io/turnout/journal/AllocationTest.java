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
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AllocationTest {
    private static final int EVENTS = 4_000_000;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final String[] keys = IntStream.range(0, 700).mapToObj(Samples::key).toArray(String[]::new);
    private final byte[] body = new byte[64];

    /** Enough events to fill a file of the default size, so that starting a new one is counted. */
    @Test
    void recordingSyncingFollowingAndReadingBackMakeNoGarbage(@TempDir Path directory) throws Exception {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            Playback follower = journal.replay().patterns("sample.1.#").follow().start(event -> {});
            try (RecordLog log = ((JournalAccess) journal).openRecordLog(() -> {});
                    EventCursor cursor = ((JournalAccess) journal).openEventCursor()) {
                work(engine.publisher(), journal, log, cursor, EVENTS);
                int files = journal.info().files();
                long[] threads = Thread.getAllStackTraces().keySet().stream()
                        .filter(thread ->
                                thread.getName().startsWith("turnout") || thread.equals(Thread.currentThread()))
                        .mapToLong(Thread::getId)
                        .toArray();
                long before =
                        LongStream.of(THREADS.getThreadAllocatedBytes(threads)).sum();
                work(engine.publisher(), journal, log, cursor, EVENTS);
                long after =
                        LongStream.of(THREADS.getThreadAllocatedBytes(threads)).sum();

                assertThat(threads).hasSizeGreaterThanOrEqualTo(5);
                assertThat(journal.info().files()).isGreaterThan(files);
                assertThat(follower.completion()).isNotDone();
                assertThat((double) (after - before) / EVENTS).isLessThan(0.01);
            }
        }
    }

    private void work(Publisher publisher, Journal journal, RecordLog log, EventCursor cursor, int events)
            throws InterruptedException {
        for (int i = 1; i <= events; i++) {
            long sequence = publisher.publish(keys[i % keys.length], body);
            if (i % 500 == 0) {
                log.hold(sequence, log.append(RecordKind.ENQUEUE, sequence, body, 0, body.length));
            }
            if (i % 20_000 == 0) {
                journal.awaitSynced(sequence);
                if (cursor.read(sequence - 5000) == null) {
                    throw new AssertionError("a synced event cannot be read back");
                }
            }
        }
    }
}
