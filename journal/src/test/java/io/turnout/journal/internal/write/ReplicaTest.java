package io.turnout.journal.internal.write;

import static io.turnout.journal.Samples.MIB;
import static io.turnout.journal.Samples.range;
import static io.turnout.journal.Samples.sequences;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Engine;
import io.turnout.journal.Journal;
import io.turnout.journal.JournalReader;
import io.turnout.journal.Progress;
import io.turnout.journal.Samples;
import io.turnout.journal.internal.format.Batch;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.Segment;
import io.turnout.journal.internal.store.SegmentReader;
import io.turnout.journal.internal.store.State;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;
import io.turnout.journal.spi.Table;
import io.turnout.journal.spi.TableName;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a replica needs of the log: to append another journal's batches as they are, and to drop an uncommitted tail. */
class ReplicaTest {
    @TempDir
    Path leader;

    @TempDir
    Path replica;

    @TempDir
    Path other;

    @Test
    void batchesCopiedToOtherPlacesReadTheSame() throws Exception {
        Samples.record(leader, 3000, 1000);
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, leader);
            JournalAccess.of(journal).table(TableName.ACCOUNTS).write(Map.of("ann", new byte[] {1}), Set.of());
            journal.cursor("billing").advanceTo(Samples.publish(engine, 2, 3 * MIB / 2));
        }
        assertThat(Samples.files(leader, ".cq4")).hasSizeGreaterThan(3);

        append(replica, batchesOf(leader));

        assertThat(Samples.files(replica, ".cq4")).hasSize(1);
        assertThat(describe(replica)).hasSize(3002).isEqualTo(describe(leader));
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, replica);
            assertThat(journal.verify(Progress.NONE).damage()).isEmpty();
            assertThat(journal.cursor("billing").position()).isEqualTo(3001);
            assertThat(Table.read(journal, TableName.ACCOUNTS)).containsOnlyKeys("ann");
        }
    }

    @Test
    void aBatchReadsTheSameAfterOneWhoseKeysHadTheSameIds() throws Exception {
        recordTwoBatches(leader, "wanted");
        recordTwoBatches(other, "unwanted");
        append(replica, List.of(batchesOf(other).get(0), batchesOf(leader).get(1)));
        try (JournalReader reader = JournalReader.open(replica)) {
            List<Long> found = new ArrayList<>();
            reader.replay().patterns("wanted").run(event -> found.add(event.sequence()));
            assertThat(found).containsExactly(1L);
        }
    }

    @Test
    void aBatchThatDoesNotFollowOrIsNotWholeIsRefused() throws Exception {
        recordTwoBatches(leader, "key");
        Batch second = batchesOf(leader).get(1);
        assertThatThrownBy(() -> append(replica, List.of(second))).hasMessageContaining("cannot follow sequence -1");
        assertThatThrownBy(() -> new Batch().wrap(second.bytes(), second.length() - 1))
                .hasMessageContaining("not a batch");
    }

    @Test
    void aCutLogGoesOnWithoutReusingASequence() throws Exception {
        long committed;
        long ticket;
        long last;
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, leader);
            Table accounts = JournalAccess.of(journal).table(TableName.ACCOUNTS);
            RecordLog log = JournalAccess.of(journal).openRecordLog(() -> {});
            accounts.write(Map.of("ann", new byte[1]), Set.of());
            accounts.write(Map.of("bob", new byte[1]), Set.of());
            committed = Samples.publish(engine, 1500, 1000);
            ticket = log.append(RecordKind.ENQUEUE, committed, new byte[1], 0, 1);
            log.requestSync(committed, ticket);
            while (log.syncedTicket() < ticket) {
                Thread.sleep(1);
            }
            last = Samples.publish(engine, 1500, 1000);
            log.append(RecordKind.ACK, last, new byte[1], 0, 1);
            accounts.write(Map.of("eve", new byte[1]), Set.of("ann"));
        }

        Truncation.cutBack(leader, committed, ticket);

        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, leader);
            List<RecordKind> records = new ArrayList<>();
            JournalAccess.of(journal)
                    .openRecordLog(() -> {})
                    .recover((kind, number, after, payload) -> records.add(kind));
            assertThat(records).containsExactly(RecordKind.ENQUEUE);
            assertThat(JournalAccess.of(journal).table(TableName.ACCOUNTS).read())
                    .containsOnlyKeys("ann", "bob");
            long next = Samples.publish(engine, 1, 1);
            assertThat(next).isGreaterThan(last);
            assertThat(sequences(journal.replay().to(last))).isEqualTo(range(0, committed));
            assertThat(sequences(journal.replay().from(committed + 1))).containsExactly(next);
            assertThatThrownBy(() -> sequences(journal.replay().from(last + 1))).hasMessageContaining("dropped");
            assertThat(journal.verify(Progress.NONE).damage()).isEmpty();
        }
    }

    @Test
    void aCutDropsWholeFilesAndRuns() throws Exception {
        Samples.record(leader, 10, 1000);
        List<Batch> kept = batchesOf(leader);
        Span end = kept.get(kept.size() - 1).span();
        long committed = end.lastSequence;
        Samples.record(leader, 3000, 1000);
        Samples.record(leader, 2990, 1000);
        Truncation.cutBack(leader, committed, end.lastTicket);
        assertThat(Samples.files(leader, ".cq4")).hasSize(1);
        Samples.record(leader, 1, 1);
        try (JournalReader reader = JournalReader.open(leader)) {
            assertThat(sequences(reader.replay().to(5999))).isEqualTo(range(0, committed));
            assertThat(sequences(reader.replay().from(committed + 1))).containsExactly(100_000_000L);
            assertThat(reader.verify(Progress.NONE).damage()).isEmpty();
        }
    }

    @Test
    void aCutBeforeACheckpointIsRefused() throws Exception {
        Samples.record(leader, 10, 1);
        try (Engine engine = Engine.start()) {
            RecordLog log = JournalAccess.of(Journal.attach(engine, leader)).openRecordLog(() -> {});
            log.beginCheckpoint(RecordLog.NONE);
            log.endCheckpoint();
        }
        assertThatThrownBy(() -> Truncation.cutBack(leader, 9, 1)).hasMessageContaining("is committed beyond");
        assertThat(describe(leader)).hasSize(10);
    }

    private static void recordTwoBatches(Path directory, String key) throws InterruptedException {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            journal.awaitSynced(engine.publisher().publish(key, new byte[1]));
            engine.publisher().publish(key, new byte[1]);
        }
    }

    private static List<Batch> batchesOf(Path directory) throws IOException {
        List<Batch> batches = new ArrayList<>();
        for (Segment segment : new Catalog(directory, false).segments()) {
            try (SegmentReader reader = new SegmentReader(segment)) {
                while (reader.next() == SegmentReader.Step.BATCH) {
                    byte[] bytes = reader.readVerbatim();
                    if (!reader.span().isEmpty()) {
                        batches.add(new Batch().wrap(bytes, bytes.length));
                    }
                }
            }
        }
        return batches;
    }

    /** Leaves a journal whose state has heard of none of its batches, as if its writer had been killed. */
    private static void append(Path directory, List<Batch> batches) throws IOException {
        State state = new State();
        state.closedCleanly = false;
        state.nextSequence = SequenceLease.beyond(0);
        state.create(directory);
        Disk disk = new Disk(directory, Options.LOWEST_FLOOR_BYTES, () -> {});
        try (Appender appender = new Appender(
                new Catalog(directory, true), 1, disk, Clock.systemUTC(), Options.MAX_FILE_BYTES, new Span())) {
            for (Batch batch : batches) {
                appender.append(batch);
            }
        }
    }

    private static List<String> describe(Path directory) {
        try (JournalReader reader = JournalReader.open(directory)) {
            List<String> events = new ArrayList<>();
            reader.replay().run(event -> events.add(Samples.describe(event)));
            return events;
        }
    }
}
