package io.turnout.management.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Engine;
import io.turnout.journal.Journal;
import io.turnout.journal.spi.JournalAccess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimelineTest {
    private static final long START_MILLIS = 1_800_000_000_000L;

    private final AtomicLong nanos = new AtomicLong();

    @Test
    void barsCountEventsAndNotTheSequencesThatACrashSkipped(@TempDir Path running, @TempDir Path crashed)
            throws Exception {
        try (Engine engine = Engine.builder().clock(nanos::get).start()) {
            Journal journal = Journal.attach(engine, running);
            assertThat(whole(journal).bars()).isZero();
            publish(engine, 0, 3);
            publish(engine, 2_500, 700);
            journal.sync();
            try (Stream<Path> files = Files.walk(running).skip(1)) {
                for (Path file : files.toList()) {
                    Files.copy(file, crashed.resolve(running.relativize(file)));
                }
            }
        }
        try (Engine engine = Engine.builder().clock(nanos::get).start()) {
            Journal journal = Journal.attach(engine, crashed);
            publish(engine, 2_600, 20);
            publish(engine, 99_000, 1);
            journal.sync();
            assertThat(journal.syncedSequence()).isGreaterThan(1_000_000);

            Timeline timeline = whole(journal);

            assertThat(timeline.startMillis()).isEqualTo(START_MILLIS);
            assertThat(timeline.stepMillis()).isEqualTo(1000);
            assertThat(timeline.counts())
                    .hasSize(100)
                    .startsWith(3L, 0L, 720L, 0L)
                    .endsWith(0L, 1L);
        }
    }

    private void publish(Engine engine, long atMillis, int events) {
        nanos.set(TimeUnit.MILLISECONDS.toNanos(START_MILLIS + atMillis));
        for (int i = 0; i < events; i++) {
            engine.publisher().publish("k", new byte[0]);
        }
    }

    private static Timeline whole(Journal journal) {
        try (JournalClock clock = new JournalClock(JournalAccess.of(journal))) {
            return Timeline.of(clock, 0, Long.MAX_VALUE, true);
        }
    }
}
