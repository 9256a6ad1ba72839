package io.turnout.journal;

import static io.turnout.journal.Samples.sequences;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Engine;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.EventView;
import io.turnout.journal.spi.EventCursor;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordLog;
import io.turnout.journal.spi.Table;
import io.turnout.journal.spi.TableName;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.wire.DocumentContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The journal in {@code format-1} was written by the first release, and must never be changed or written anew. */
class FormatTest {
    @TempDir
    Path scratch;

    private Path fixture() throws Exception {
        Path copy = scratch.resolve("journal");
        Samples.copy(Path.of(FormatTest.class.getResource("format-1").toURI()), copy);
        return copy;
    }

    private static List<Long> replay(Path directory) {
        try (JournalReader reader = JournalReader.open(directory)) {
            return sequences(reader.replay());
        }
    }

    private static Map<Path, String> contents(Path directory) throws IOException {
        Map<Path, String> contents = new HashMap<>();
        for (Path path : Samples.files(directory, "")) {
            contents.put(path, Files.isDirectory(path) ? "" : Files.readString(path, ISO_8859_1));
        }
        return contents;
    }

    private static void change(Path file, Consumer<ByteBuffer> edit) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        edit.accept(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN));
        Files.write(file, bytes);
    }

    private static void seal(ByteBuffer bytes, int checksumAt, int from, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.slice(from, length));
        bytes.putInt(checksumAt, (int) crc.getValue());
    }

    @Test
    void readsAJournalOfFormat1() throws Exception {
        try (JournalReader reader = JournalReader.open(fixture())) {
            List<String> events = new ArrayList<>();
            reader.replay().run(event -> {
                EventProperties properties = EventProperties.of(((EventView) event).encodedProperties());
                events.add(event.sequence() + " " + event.virtualHost() + " " + event.exchange() + " " + event.key()
                        + " "
                        + (event.timeNanos() == event.recordedTimeNanos() ? "recorded" : event.timeNanos()) + " "
                        + properties.contentType() + " "
                        + (event.body().length() > 100 ? event.body().length() : event.body()));
            });
            assertThat(events)
                    .containsExactly(
                            "0 / amq.topic flight.SFO.JFK recorded null first",
                            "1 / amq.topic flight.SFO.JFK 978310020000000000 text/plain again",
                            "3 tenant orders  recorded null ",
                            "4 / amq.topic flight.SFO.JFK recorded null 530000",
                            "5 / amq.topic größe recorded null before the crash");
            assertThat(reader.verify(Progress.NONE))
                    .returns(List.of(), Verification::damage)
                    .returns(7L, Verification::records);
            assertThat(reader.info())
                    .returns(false, JournalInfo::closedCleanly)
                    .returns(Map.of("audit", 1L), JournalInfo::cursors);
        }
    }

    @Test
    void recoversAndExtendsAJournalOfFormat1() throws Exception {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, fixture());
            List<String> records = new ArrayList<>();
            try (RecordLog log = ((JournalAccess) journal).openRecordLog(() -> {})) {
                log.recover((kind, ticket, after, payload) ->
                        records.add(ticket + " " + kind + " " + after + " " + payload));
            }
            assertThat(records)
                    .containsExactly("3 CHECKPOINT 1 part", "5 ENQUEUE 4 enqueue", "6 ACK -1 ack", "7 MESSAGE 5 copy");
            Samples.publish(engine, 1, 1);
            assertThat(sequences(journal.replay().from(6))).containsExactly(100_000_000L);
            assertThat(journal.verify(Progress.NONE).events()).isEqualTo(6);
        }
    }

    @Test
    void aReaderLeavesFormat1AsItIsAndAWriterMigratesIt() throws Exception {
        Path directory = fixture();
        Map<Path, String> before = contents(directory);
        try (JournalReader reader = JournalReader.open(directory)) {
            assertThat(reader.info().format()).isOne();
            assertThat(Table.read(reader, TableName.ACCOUNTS)).isEmpty();
            assertThat(reader.salvage(scratch.resolve("copy"), Progress.NONE).isIntact())
                    .isTrue();
        }
        assertThat(contents(directory)).isEqualTo(before);

        for (Path migrated : List.of(directory, scratch.resolve("copy"))) {
            Samples.record(migrated, 0, 0);
            assertThat(Samples.files(migrated, ".cursor")).isEmpty();
            try (JournalReader reader = JournalReader.open(migrated)) {
                assertThat(reader.info())
                        .returns(2, JournalInfo::format)
                        .returns(Map.of("audit", 1L), JournalInfo::cursors);
            }
        }
    }

    @Test
    void refusesALaterFormat() throws Exception {
        Path directory = fixture();
        change(directory.resolve("state"), state -> seal(state.putInt(8, 3), 508, 0, 508));
        assertThatThrownBy(() -> JournalReader.open(directory)).hasMessageContaining("has format 3");
    }

    @ParameterizedTest
    @CsvSource({
        "0, compressed batches, false",
        "1, groups of events, false",
        "2, sequence reservations, false",
        "9, feature 9, false",
        "16, replication, true",
        "17, a key index, true",
        "18, snapshots, true",
        "31, feature 31, true"
    })
    void refusesAFeatureOfTheStateByName(int bit, String name, boolean readable) throws Exception {
        Samples.record(scratch, 1, 1);
        change(scratch.resolve("state"), state -> seal(state.putInt(504, 1 << bit), 508, 0, 508));
        assertThatThrownBy(() -> Samples.record(scratch, 1, 1)).hasMessageContaining("uses " + name);
        if (readable) {
            assertThat(replay(scratch)).containsExactly(0L);
        } else {
            assertThatThrownBy(() -> replay(scratch)).hasMessageContaining("uses " + name);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 0, compressed batches", "2, 0, groups of events", "0, 68, sequence reservations", "0, 200, kind 200"
    })
    void aBatchThatItCannotReadIsRefusedByNameAndNotDroppedAsTorn(int features, int kind, String name)
            throws Exception {
        Path directory = scratch.resolve("crashed");
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.builder(scratch.resolve("journal"))
                    .fileBytes(Samples.MIB)
                    .attach(engine);
            byte[] stateBefore = Files.readAllBytes(journal.directory().resolve("state"));
            journal.cursor("c");
            Samples.copy(journal.directory(), directory);
            Files.write(directory.resolve("state"), stateBefore);
        }
        Path file = Samples.files(directory, ".cq4").get(0);
        int batch = Files.readString(file, ISO_8859_1).lastIndexOf("TNJ\2");
        change(file, bytes -> {
            bytes.putInt(batch + 72, features).put(batch + 108, (byte) kind);
            seal(bytes, batch + 92, batch + 108, bytes.getInt(batch + 88));
            seal(bytes, batch + 4, batch + 8, 100);
        });
        byte[] before = Files.readAllBytes(file);
        assertThatThrownBy(() -> Samples.record(directory, 1, 1)).hasMessageContainingAll(name, "does not support");
        assertThat(Arrays.equals(Files.readAllBytes(file), before))
                .as("unchanged")
                .isTrue();
    }

    @Test
    void aBatchInsideABodyIsNotTakenForOneAfterDamage() throws Exception {
        Path inner = scratch.resolve("inner");
        Samples.record(inner, 5, 4);
        Path outer = scratch.resolve("outer");
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, outer);
            byte[] wholeFile = Files.readAllBytes(Samples.files(inner, ".cq4").get(0));
            journal.awaitSynced(engine.publisher().publish("backup", wholeFile));
            Samples.publish(engine, 1, 1);
        }
        Path file = Samples.files(outer, ".cq4").get(0);
        String content = Files.readString(file, ISO_8859_1);
        int batch = content.indexOf("TNJ\2", content.indexOf("TNJ\2") + 1);
        change(file, bytes -> bytes.putInt(batch + 4, ~bytes.getInt(batch + 4)));
        try (JournalReader reader = JournalReader.open(outer)) {
            assertThat(reader.salvage(scratch.resolve("saved"), Progress.NONE).damage())
                    .hasSize(1);
        }
        assertThat(replay(scratch.resolve("saved"))).containsExactly(1L);
    }

    @Test
    void anEventKeepsTheIdOfItsExchange() throws Exception {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, fixture());
            for (long id : new long[] {1, 7, Long.MIN_VALUE, 7}) {
                Exchange exchange = engine.virtualHost("/").declareExchange("orders", ExchangeType.TOPIC);
                EngineAccess.of(engine).setExchangeId(exchange, id);
                engine.publisher(exchange).publish("key", new byte[1]);
                exchange.delete();
            }
            journal.sync();
            List<Long> ids = new ArrayList<>();
            try (EventCursor cursor = JournalAccess.of(journal).openEventCursor()) {
                for (EventView event; (event = cursor.next()) != null; ) {
                    ids.add(event.exchangeId());
                }
            }
            assertThat(ids).containsExactly(0L, 0L, 0L, 0L, 0L, 1L, 7L, Long.MIN_VALUE, 7L);
        }
    }

    @Test
    void chroniclesOwnTailerReadsTheFiles() {
        Samples.record(scratch, 3000, 1000);
        int events = 0;
        try (ChronicleQueue queue = SingleChronicleQueueBuilder.binary(scratch.resolve("run-00000001"))
                        .build();
                ExcerptTailer tailer = queue.createTailer()) {
            for (boolean more = true; more; ) {
                try (DocumentContext excerpt = tailer.readingDocument()) {
                    more = excerpt.isPresent();
                    events += more ? excerpt.wire().bytes().readSkip(72).readInt() : 0;
                }
            }
        }
        assertThat(events).isEqualTo(3000);
    }

    /** Chronicle starts an index array every 8,192 excerpts, in the midst of the batches. */
    @Test
    void readsPastChroniclesIndexArrays() {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, scratch);
            try (RecordLog log = ((JournalAccess) journal).openRecordLog(() -> {})) {
                for (int batch = 0; batch < 8300; batch++) {
                    long sequence = Samples.publish(engine, 1, 1);
                    log.requestWrite(sequence, RecordLog.NONE);
                    while (journal.writtenSequence() < sequence) {
                        LockSupport.parkNanos(1);
                    }
                }
            }
            assertThat(sequences(journal.replay())).isEqualTo(Samples.range(0, 8299));
            assertThat(sequences(journal.replay().from(8290))).hasSize(10);
        }
    }
}
