package io.turnout.journal;

import static io.turnout.journal.Samples.range;
import static io.turnout.journal.Samples.sequences;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Engine;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;
import io.turnout.journal.spi.Table;
import io.turnout.journal.spi.TableName;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamageTest {
    @TempDir
    Path directory;

    @TempDir
    Path saved;

    private static void flip(Path file, long offset, int bit) throws IOException {
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
            bytes.seek(offset);
            int value = bytes.read();
            bytes.seek(offset);
            bytes.write(value ^ (1 << bit));
        }
    }

    @Test
    void noFlippedBitOfABatchGoesUnreported() throws Exception {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            Samples.identifyExchange(engine);
            for (int batch = 0; batch < 3; batch++) {
                journal.awaitSynced(Samples.publish(engine, 1, 7)); // a batch that needs no padding
            }
        }
        Path file = Samples.files(directory, ".cq4").get(0);
        String content = Files.readString(file, StandardCharsets.ISO_8859_1);
        int firstBatch = content.indexOf("TNF\2") - Integer.BYTES;
        try (JournalReader reader = JournalReader.open(directory)) {
            for (int offset = firstBatch; offset < content.length() - Integer.BYTES; offset++) {
                boolean lengthWord = content.indexOf("TNF\2", offset + 1) - offset <= Integer.BYTES;
                for (int bit = lengthWord ? 0 : offset % 8; bit < 8; bit += lengthWord ? 1 : 8) {
                    flip(file, offset, bit);
                    List<Long> replayed = new ArrayList<>();
                    assertThatThrownBy(
                                    () -> reader.replay().run(event -> replayed.add(Samples.check(event))),
                                    "byte %d",
                                    offset)
                            .isInstanceOf(JournalDamagedException.class);
                    assertThat(replayed).isEqualTo(range(0, replayed.size() - 1));
                    Verification result = reader.verify(Progress.NONE);
                    assertThat(result.damage()).as("byte %d", offset).hasSize(1);
                    assertThat(result.damage().get(0).offset()).isBetween(offset - 200L, (long) offset);
                    assertThat(result.events()).isGreaterThanOrEqualTo(2);
                    flip(file, offset, bit);
                }
            }
            assertThat(sequences(reader.replay())).isEqualTo(range(0, 2));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "flipped",
                "zeroed",
                "cut",
                "emptied",
                "deleted",
                "header",
                "last cut",
                "last deleted",
                "first deleted"
            })
    void reportsThePlaceAndSavesTheRest(String harm) throws IOException {
        Samples.record(directory, 4000, 1000);
        List<Path> files = Samples.files(directory, ".cq4");
        Path file = files.get(harm.startsWith("last") ? files.size() - 1 : harm.startsWith("first") ? 0 : 1);
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
            bytes.seek(harm.equals("header") ? 0 : 100_000);
            switch (harm) {
                case "flipped" -> flip(file, 300_000, 3);
                case "zeroed" -> bytes.write(new byte[300_000]);
                case "header" -> bytes.write(Samples.body(1, 4096));
                case "cut", "last cut" -> bytes.setLength(Math.max(8500, bytes.length() - 30_001));
                case "emptied" -> bytes.setLength(0);
                default -> Files.delete(file);
            }
        }

        List<Long> before = new ArrayList<>();
        Verification result;
        try (JournalReader reader = JournalReader.open(directory)) {
            assertThatThrownBy(() -> reader.replay().run(event -> before.add(Samples.check(event))))
                    .isInstanceOf(JournalDamagedException.class)
                    .hasMessageContaining("after sequence " + (before.size() - 1));
            result = reader.salvage(saved, Progress.NONE);
            assertThat(reader.verify(Progress.NONE)).isEqualTo(result);
            assertThatThrownBy(() -> reader.salvage(saved, Progress.NONE)).hasMessageContaining("not empty");
        }
        assertThat(result.damage().get(0).afterSequence()).isEqualTo(before.size() - 1);
        if (!harm.endsWith("deleted")) {
            assertThat(result.damage()).extracting(Damage::file).containsOnly(file);
        }
        assertThat(result.events()).isGreaterThan(2900);

        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, saved);
            assertThat(Samples.publish(engine, 1, 1)).isEqualTo(4000);
            List<Long> kept = sequences(journal.replay());
            assertThat(kept).hasSize((int) result.events() + 1).isSorted();
            assertThat(kept.subList(0, before.size())).isEqualTo(before);
            assertThat(journal.verify(Progress.NONE).isIntact()).isTrue();
        }
    }

    @Test
    void aWriterGoesOnAfterDamageWhichStaysReported() throws IOException {
        Samples.record(directory, 100, 1000);
        flip(Samples.files(directory, ".cq4").get(0), 50_000, 0);
        Samples.record(directory, 5, 1);
        try (JournalReader reader = JournalReader.open(directory)) {
            assertThat(sequences(reader.replay().from(100))).isEqualTo(range(100, 104));
            assertThat(reader.verify(Progress.NONE).damage()).hasSize(1);
        }
    }

    @Test
    void aWriterGoesOnWhenOnlyExchangeIdsAreLost() throws IOException {
        Samples.record(directory, 10, 1);
        Path file = Samples.files(directory, ".cq4").get(0);
        flip(file, Files.readString(file, StandardCharsets.ISO_8859_1).lastIndexOf("1:/amq.topic"), 0);
        Samples.record(directory, 5, 1);
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            assertThat(sequences(journal.replay())).isEqualTo(range(0, 14));
            assertThat(Table.read(journal, TableName.ACCOUNTS)).isEmpty();
            assertThat(journal.verify(Progress.NONE).damage()).hasSize(1);
        }
    }

    @Test
    void theBrokerIsToldOfRecordsInALostOldestFile() throws IOException {
        try (Engine engine = Engine.start();
                RecordLog log = ((JournalAccess) Journal.attach(engine, directory)).openRecordLog(() -> {})) {
            log.append(RecordKind.TOPOLOGY, RecordLog.NONE, new byte[1], 0, 1);
        }
        Samples.record(directory, 1, 1);
        Files.delete(Samples.files(directory, ".cq4").get(0));
        try (Engine engine = Engine.start();
                RecordLog log = ((JournalAccess) Journal.attach(engine, directory)).openRecordLog(() -> {})) {
            assertThatThrownBy(() -> log.recover((kind, ticket, after, payload) -> {}))
                    .isInstanceOf(JournalDamagedException.class);
        }
    }

    @Test
    void aDamagedStateStopsWritersButLosesNoEvent() throws IOException {
        Samples.record(directory, 10, 1);
        flip(directory.resolve("state"), 20, 0);
        try (Engine engine = Engine.start();
                JournalReader reader = JournalReader.open(directory)) {
            assertThatThrownBy(() -> Journal.attach(engine, directory)).hasMessageContaining("state is damaged");
            assertThat(reader.salvage(saved, Progress.NONE).damage()).hasSize(1);
            Journal journal = Journal.attach(engine, saved);
            assertThat(sequences(journal.replay())).isEqualTo(range(0, 9));
            assertThat(Samples.publish(engine, 1, 1)).isGreaterThan(100_000_000);
        }
    }
}
