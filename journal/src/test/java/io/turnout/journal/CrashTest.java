package io.turnout.journal;

import static io.turnout.journal.Samples.range;
import static io.turnout.journal.Samples.sequences;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Engine;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordLog;
import io.turnout.testsupport.Program;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CrashTest {
    private static final int KILLS = Boolean.getBoolean("turnout.long") ? 30 : 3;

    @TempDir
    Path directory;

    private static long last(String word, String output) {
        return Pattern.compile(word + " (\\d+)\\s")
                .matcher(output)
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .max()
                .orElseThrow();
    }

    @Test
    void keepsEverySyncedEventAndReusesNoSequenceAfterKill9() {
        Samples.record(directory, 0, 0);
        Random random = new Random(9);
        List<Long> followed = new ArrayList<>();
        AtomicLong lastFollowed = new AtomicLong(-1);
        try (JournalReader reader = JournalReader.open(directory)) {
            Playback follower = reader.replay().follow().start(event -> {
                followed.add(Samples.check(event));
                lastFollowed.set(event.sequence());
            });
            long first = 0;
            for (int kill = 0; kill < KILLS; kill++) {
                Program writer = Program.java(Samples.command(EndlessWriter.class, directory));
                writer.awaitLine("in round " + 3 * (1 + random.nextInt(20)) + ".");
                writer.process().destroyForcibly();
                first = checkRecovery(first, writer.result().stdout()) + 1;
            }
            long end = first - 1;
            Samples.await(
                    () -> lastFollowed.get() == end || follower.completion().isDone());
            follower.close();
            assertThat(follower.completion()).isCompleted();
            assertThat(followed).isEqualTo(sequences(reader.replay()));
        }
    }

    private long checkRecovery(long first, String output) {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            List<Long> kept = sequences(journal.replay().from(first));
            long lastKept = kept.get(kept.size() - 1);
            assertThat(kept).isEqualTo(range(first, lastKept));
            assertThat(lastKept).isGreaterThanOrEqualTo(last("synced", output));
            assertThat(journal.verify(Progress.NONE).damage()).isEmpty();

            List<Long> named = new ArrayList<>();
            try (RecordLog log = ((JournalAccess) journal).openRecordLog(() -> {})) {
                log.recover((kind, ticket, afterSequence, payload) -> named.add(payload.getLong(0)));
            }
            assertThat(named).isSorted().last().matches(sequence -> sequence >= first && sequence <= lastKept);

            long next = Samples.publish(engine, 1, 1);
            assertThat(next).isGreaterThan(last("published", output));
            return next;
        }
    }

    /** A power failure keeps some pages written since the last sync and loses others, in any order. */
    @ParameterizedTest
    @ValueSource(ints = {0, 40, 5000, 400_000})
    void dropsOnlyWhatAPowerFailureTore(int lostAfterSync, @TempDir Path scratch) throws Exception {
        Path image = scratch.resolve("image");
        long syncedBytes;
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.builder(directory)
                    .fileBytes(Samples.MIB)
                    .syncInterval(Duration.ofDays(1))
                    .attach(engine);
            journal.awaitSynced(Samples.publish(engine, 100, 1000));
            syncedBytes = journal.info().bytes();
            Files.copy(directory.resolve("state"), scratch.resolve("state"));
            Samples.publish(engine, 2500, 1000);
            journal.close();
            Samples.copy(directory, image);
        }
        Files.copy(scratch.resolve("state"), image.resolve("state"), StandardCopyOption.REPLACE_EXISTING);
        try (RandomAccessFile file =
                new RandomAccessFile(Samples.files(image, ".cq4").get(0).toFile(), "rw")) {
            file.seek(syncedBytes + lostAfterSync);
            file.write(new byte[4096]);
        }

        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, image);
            List<Long> kept = sequences(journal.replay());
            assertThat(kept.size()).isBetween(100, 100 + lostAfterSync / 1000);
            assertThat(kept).isEqualTo(range(0, kept.size() - 1));
            assertThat(Samples.publish(engine, 1, 1)).isEqualTo(100_000_000);
            assertThat(journal.verify(Progress.NONE)).returns(List.of(), Verification::damage);
            assertThat(journal.info().events()).isEqualTo(kept.size() + 1);
        }
    }

    @Test
    void damageBeforeTheLastSyncIsNotTakenForATornEnd(@TempDir Path scratch) throws Exception {
        Path image = scratch.resolve("image");
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.builder(directory).fileBytes(Samples.MIB).attach(engine);
            journal.awaitSynced(Samples.publish(engine, 100, 1000));
            journal.awaitSynced(Samples.publish(engine, 1, 1));
            Samples.copy(directory, image);
        }
        try (RandomAccessFile file =
                new RandomAccessFile(Samples.files(image, ".cq4").get(0).toFile(), "rw")) {
            file.seek(50_000);
            file.write(new byte[16]);
        }
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, image);
            assertThat(journal.verify(Progress.NONE).damage()).hasSize(1);
            assertThat(sequences(journal.replay().from(100))).containsExactly(100L);
        }
    }
}
