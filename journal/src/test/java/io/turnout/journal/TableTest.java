package io.turnout.journal;

import static io.turnout.journal.Samples.MIB;
import static io.turnout.journal.Samples.await;
import static io.turnout.journal.Samples.range;
import static io.turnout.journal.Samples.sequences;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Engine;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.Table;
import io.turnout.journal.spi.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tables that keep cursors and users in the log. */
class TableTest {
    @TempDir
    Path directory;

    @TempDir
    Path copy;

    private static Table accounts(Journal journal) {
        return JournalAccess.of(journal).table(TableName.ACCOUNTS);
    }

    private static void write(Journal journal, String key, String value, String... removals) throws Exception {
        Table table = accounts(journal);
        long ticket = table.write(Map.of(key, value.getBytes(UTF_8)), Set.of(removals));
        assertThat(table.awaitCommitted(ticket, Duration.ofMinutes(1))).isTrue();
    }

    private static Map<String, String> stored(Path directory) {
        try (JournalReader reader = JournalReader.open(directory)) {
            Map<String, String> text = new TreeMap<>();
            Table.read(reader, TableName.ACCOUNTS).forEach((key, value) -> text.put(key, new String(value, UTF_8)));
            return text;
        }
    }

    private void spoil(String text) throws IOException {
        for (Path file : Samples.files(directory, ".cq4")) {
            Files.writeString(
                    file, Files.readString(file, ISO_8859_1).replace(text, "?" + text.substring(1)), ISO_8859_1);
        }
    }

    @Test
    void aCommittedChangeSurvivesACrashAndIsNoEvent() throws Exception {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            write(journal, "ann", "1");
            write(journal, "bob", "2");
            write(journal, "zoë", "", "ann");
            assertThat(stored(directory)).isEqualTo(Map.of("bob", "2", "zoë", ""));
            assertThat(JournalAccess.of(journal).areQueuesOpenSince(0)).isTrue();
            Samples.copy(directory, copy.resolve("crashed"));
            journal.close();
            assertThatThrownBy(() -> write(journal, "late", "")).hasMessageContaining("has closed");
        }
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, copy.resolve("crashed"));
            assertThat(accounts(journal).read()).containsOnlyKeys("bob", "zoë");
            assertThat(sequences(journal.replay())).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 200_000})
    void outlivesRetentionWithoutItsOwner(int length) throws Exception {
        String value = "x".repeat(length);
        try (Engine engine = Engine.start()) {
            write(Journal.attach(engine, directory), "ann", value);
        }
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.builder(directory).retainBytes(4 * MIB).attach(engine);
            Samples.publish(engine, 4000, 4000);
            await(() -> JournalAccess.of(journal).firstSequence() > 2900);
            assertThat(stored(directory)).isEqualTo(Map.of("ann", value));
        }
        assertThat(stored(directory)).isEqualTo(Map.of("ann", value));
    }

    @Test
    void anIdleCursorNeitherHoldsNorGrowsTheJournal() throws Exception {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.builder(directory)
                    .retainFor(Duration.ofMillis(200))
                    .syncInterval(Duration.ofMillis(10))
                    .attach(engine);
            journal.cursor("idle").advanceTo(Samples.publish(engine, 10, 1));
            await(() -> {
                JournalInfo info = journal.info();
                return info.events() == 0 && info.files() == 1;
            });
            JournalInfo before = journal.info();
            List<Path> files = Samples.files(directory, ".cq4");
            Thread.sleep(600);
            assertThat(journal.info()).isEqualTo(before).returns(Map.of("idle", 9L), JournalInfo::cursors);
            assertThat(Samples.files(directory, ".cq4").stream().reduce((first, last) -> last))
                    .hasValue(files.get(files.size() - 1));
        }
    }

    @Test
    void aCursorThatMovesWhileTheJournalClosesIsStored() {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            NamedCursor moved = journal.cursor("moved");
            NamedCursor deleted = journal.cursor("deleted");
            Samples.publish(engine, 10, 1);
            JournalAccess.of(journal).closeWithJournal(() -> {
                moved.advanceTo(7);
                deleted.delete();
            });
        }
        try (JournalReader reader = JournalReader.open(directory)) {
            assertThat(reader.info().cursors()).isEqualTo(Map.of("moved", 7L));
            assertThat(reader.verify(Progress.NONE).damage()).isEmpty();
        }
        assertThat(Samples.files(directory, ".cursor")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"first-secret", "second-secret", "third-secret"})
    void aLostChangeIsNeverPassedOver(String lost) throws Exception {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            write(journal, "ann", "first-secret");
            write(journal, "bob", "second-secret", "ann");
            write(journal, "eve", "third-secret");
            Samples.publish(engine, 10, 1);
        }
        spoil(lost);

        assertThatThrownBy(() -> stored(directory)).isInstanceOf(JournalDamagedException.class);
        try (Engine engine = Engine.start();
                JournalReader reader = JournalReader.open(directory)) {
            assertThatThrownBy(() -> Journal.attach(engine, directory)).hasMessageContaining(".cq4 is damaged");
            assertThat(reader.info().events()).isEqualTo(10);
            assertThat(reader.salvage(copy, Progress.NONE).damage()).hasSize(1);
        }
        Samples.record(copy, 1, 1);
        assertThatThrownBy(() -> stored(copy)).hasMessageContaining("may have lost changes");
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, copy);
            assertThat(sequences(journal.replay())).isEqualTo(range(0, 10));
            assertThatThrownBy(() -> write(journal, "ann", "")).hasMessageContaining("may have lost changes");
            accounts(journal).replace(Map.of("ann", "new".getBytes(UTF_8)));
        }
        assertThat(stored(copy)).isEqualTo(Map.of("ann", "new"));
    }

    @Test
    void damageThatALaterCheckpointCoversCostsNothing() throws Exception {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            write(journal, "ann", "old-secret");
            write(journal, "ann", "new");
            journal.cursor("billing").advanceTo(Samples.publish(engine, 10, 1));
        }
        Samples.record(directory, 1, 1);
        spoil("old-secret");

        assertThat(stored(directory)).isEqualTo(Map.of("ann", "new"));
        try (JournalReader reader = JournalReader.open(directory)) {
            assertThat(reader.salvage(copy, Progress.NONE).damage()).hasSize(1);
        }
        assertThat(stored(copy)).isEqualTo(Map.of("ann", "new"));
        try (Engine engine = Engine.start()) {
            assertThat(Journal.attach(engine, copy).cursor("billing").position())
                    .isEqualTo(9);
        }
    }
}
