package io.turnout.journal;

import static io.turnout.journal.Samples.MIB;
import static io.turnout.journal.Samples.await;
import static io.turnout.journal.Samples.range;
import static io.turnout.journal.Samples.sequences;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Engine;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetentionTest {
    private static final int LIMIT = 4 * MIB;

    @TempDir
    Path directory;

    private Journal bounded(Engine engine) {
        return Journal.builder(directory).retainBytes(LIMIT).attach(engine);
    }

    private static long firstSequence(Journal journal) {
        return ((JournalAccess) journal).firstSequence();
    }

    @Test
    void staysWithinItsSizeUnderLoadAndSaysWhatIsGone() {
        try (Engine engine = Engine.builder().ringSize(64).start()) {
            Journal journal = bounded(engine);
            Instant start = Instant.now().minusSeconds(1);
            long last = -1;
            for (int round = 0; round < 100; round++) {
                last = Samples.publish(engine, 100, 4000);
                assertThat(Samples.files(directory, ".cq4")).hasSizeLessThanOrEqualTo(LIMIT / MIB);
            }
            journal.close();
            assertThat(Samples.files(directory, ".cq4"))
                    .allSatisfy(file -> assertThat(Files.size(file)).isLessThanOrEqualTo(MIB));

            long first = firstSequence(journal);
            assertThat(last - first).isGreaterThan(MIB / 4000);
            assertThat(sequences(journal.replay())).isEqualTo(range(first, last));
            assertThat(sequences(journal.replay().from(first))).isEqualTo(range(first, last));
            assertThatThrownBy(() -> sequences(journal.replay().from(first - 1)))
                    .isInstanceOf(HistoryGoneException.class)
                    .hasMessage("sequence " + (first - 1) + " is no longer kept: the journal now starts at sequence "
                            + first);
            try (JournalReader reader = JournalReader.open(directory)) {
                assertThatThrownBy(() -> sequences(reader.replay().from(start)))
                        .isInstanceOf(HistoryGoneException.class);
                assertThat(sequences(reader.replay().from(reader.info().latestTime())))
                        .contains(last);
                assertThat(reader.verify(Progress.NONE).isIntact()).isTrue();
            }
        }
    }

    @Test
    void agesByWhenEventsWereRecordedEvenWhenIdle() throws Exception {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
        InstantSource time = now::get;
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.builder(directory)
                    .retainFor(Duration.ofHours(8))
                    .clock(time.withZone(ZoneOffset.UTC))
                    .attach(engine);
            engine.publisher().draft("old").timeNanos(1).publish(new byte[0]);
            journal.sync();
            now.updateAndGet(instant -> instant.plus(Duration.ofHours(7)));
            await(() -> journal.info().files() == 2);
            engine.publisher().draft("old").timeNanos(1).publish(new byte[0]);
            journal.sync();
            assertThat(journal.info().events()).isEqualTo(2);

            now.updateAndGet(instant -> instant.plus(Duration.ofHours(2)));
            await(() -> firstSequence(journal) > 0);
            assertThat(journal.info().firstSequence()).isEqualTo(1);
        }
    }

    @Test
    void keepsWhatANamedCursorNeedsAcrossARestart() {
        try (Engine engine = Engine.start()) {
            Journal journal = bounded(engine);
            NamedCursor cursor = journal.cursor("slow");
            Samples.publish(engine, 2000, 4000);
            cursor.advanceTo(500);
        }
        try (Engine engine = Engine.start()) {
            Journal journal = bounded(engine);
            long last = Samples.publish(engine, 1000, 4000);
            assertThat(firstSequence(journal)).isBetween(1L, 501L);
            assertThat(sequences(journal.replay().from(journal.cursor("slow")))).isEqualTo(range(501, last));
            await(() -> Samples.files(directory, ".cq4").size() <= LIMIT / MIB);
            await(() -> Files.notExists(directory.resolve("run-00000001")));
        }
    }

    @Test
    void namesACursorThatKeepsItOverItsLimit() {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
        InstantSource racing = () -> now.updateAndGet(instant -> instant.plusSeconds(60));
        List<String> logged = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger("io.turnout.journal");
        logger.setFilter(record -> logged.add(record.getMessage()));
        try (Engine engine = Engine.start()) {
            Journal.builder(directory)
                    .retainBytes(LIMIT)
                    .clock(racing.withZone(ZoneOffset.UTC))
                    .attach(engine)
                    .cursor("forgotten");
            Samples.publish(engine, 1500, 4000);
            await(() -> !logged.isEmpty());
        } finally {
            logger.setFilter(null);
        }
        assertThat(logged).singleElement().asString().contains("cursor 'forgotten'");
    }

    @Test
    void keepsWhatTheBrokerNeedsAndAsksForItToMove() {
        try (Engine engine = Engine.start()) {
            Journal journal = bounded(engine);
            RecordLog log = ((JournalAccess) journal).openRecordLog(() -> {});
            log.hold(10, Long.MAX_VALUE);
            log.append(RecordKind.TOPOLOGY, RecordLog.NONE, new byte[1], 0, 1);
            log.requestWrite(RecordLog.NONE, 1);
            await(() -> log.writtenTicket() == 1);
            long last = Samples.publish(engine, 2000, 4000);
            await(() ->
                    log.heldFiles().stream().anyMatch(files -> files.belowSequence() > 1000) && log.checkpointDue());
            assertThat(firstSequence(journal)).isZero();

            long copy = log.append(RecordKind.MESSAGE, last, new byte[1], 0, 1);
            log.hold(Long.MAX_VALUE, copy);
            await(() -> log.heldFiles().isEmpty());
            assertThat(firstSequence(journal))
                    .as("the topology is in no checkpoint yet")
                    .isZero();

            log.beginCheckpoint(last);
            log.endCheckpoint();
            assertThat(log.checkpointDue()).isFalse();
            await(() -> firstSequence(journal) > 1000);

            Samples.publish(engine, 2000, 4000);
            await(() -> log.heldFiles().stream().anyMatch(files -> files.belowTicket() > copy));
            assertThat(firstSequence(journal)).isLessThanOrEqualTo(last + 1);
        }
    }

    @Test
    void aReaderThatLagsBehindADeletedFileIsTold() {
        Samples.record(directory, 1500, 4000);
        try (Engine engine = Engine.start();
                JournalReader reader = JournalReader.open(directory)) {
            assertThatThrownBy(() -> reader.replay().run(event -> {
                        if (event.sequence() == 0) {
                            bounded(engine).close();
                        }
                    }))
                    .isInstanceOf(HistoryGoneException.class);
        }
    }

    @Test
    void aRangeOfTimesThatNoDeletedEventHadIsWhole(@TempDir Path saved) {
        Instant past = Instant.ofEpochSecond(1);
        try (Engine engine = Engine.start()) {
            bounded(engine);
            Samples.publish(engine, 1500, 4000);
            engine.publisher().draft("backfill").timeNanos(1_000_000_000).publish(new byte[0]);
        }
        try (JournalReader reader = JournalReader.open(directory)) {
            assertThat(reader.salvage(saved, Progress.NONE).isIntact()).isTrue();
        }
        for (Path path : List.of(directory, saved)) {
            try (JournalReader reader = JournalReader.open(path)) {
                assertThat(reader.verify(Progress.NONE).isIntact()).isTrue();
                assertThat(reader.replay().from(past).to(past).run(event -> {})).isEqualTo(1);
                assertThatThrownBy(() -> reader.replay().from(past).run(event -> {}))
                        .isInstanceOf(HistoryGoneException.class);
            }
        }
    }

    @Test
    void anOldestFileThatRetentionDidNotDeleteIsDamage() throws Exception {
        long first;
        try (Engine engine = Engine.start()) {
            Journal journal = bounded(engine);
            Samples.publish(engine, 1500, 4000);
            journal.close();
            first = firstSequence(journal);
        }
        Files.delete(Samples.files(directory, ".cq4").get(0));
        try (JournalReader reader = JournalReader.open(directory)) {
            assertThat(reader.verify(Progress.NONE).damage())
                    .extracting(Damage::afterSequence)
                    .containsExactly(first - 1);
            long left = reader.info().firstSequence();
            assertThat(sequences(reader.replay().from(left))).isEqualTo(range(left, 1499));
        }
    }

    @Test
    void aDeletedFileThatComesBackLeavesNoHole(@TempDir Path aside) throws Exception {
        Path oldest;
        long last;
        try (Engine engine = Engine.start()) {
            Journal journal = bounded(engine);
            journal.awaitSynced(Samples.publish(engine, 10, 4000));
            oldest = Samples.files(directory, ".cq4").get(0);
            Files.createLink(aside.resolve("oldest"), oldest);
            last = Samples.publish(engine, 2000, 4000);
        }
        Files.move(aside.resolve("oldest"), oldest);
        List<Long> kept;
        try (JournalReader reader = JournalReader.open(directory)) {
            kept = range(reader.info().firstSequence(), last);
            assertThat(sequences(reader.replay())).isEqualTo(kept);
        }
        try (Engine engine = Engine.start()) {
            assertThat(sequences(Journal.attach(engine, directory).replay())).isEqualTo(kept);
            assertThat(oldest).doesNotExist();
        }
    }

    @Test
    void filesStillAgeWhenTheClockIsSetBack() throws InterruptedException {
        AtomicLong back = new AtomicLong();
        InstantSource clock = () -> Instant.now().minusSeconds(back.get());
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.builder(directory)
                    .retainFor(Duration.ofSeconds(1))
                    .clock(clock.withZone(ZoneOffset.UTC))
                    .attach(engine);
            journal.awaitSynced(Samples.publish(engine, 10, 10));
            back.set(Duration.ofDays(365).toSeconds());
            Samples.await(() -> ((JournalAccess) journal).firstSequence() == 10);
        }
    }

    @Test
    void refusesLimitsThatCannotHold() {
        assertThatThrownBy(() -> Journal.builder(directory).retainBytes(1000)).hasMessageContaining("4 MiB");
        assertThatThrownBy(() -> Journal.builder(directory).retainFor(Duration.ZERO))
                .hasMessageContaining("1 ms");
        try (Engine engine = Engine.start()) {
            assertThatThrownBy(() -> Journal.builder(directory)
                            .retainBytes(LIMIT)
                            .fileBytes(2 * MIB)
                            .attach(engine))
                    .hasMessageContaining("four times");
        }
    }
}
