package io.turnout.journal;

import static io.turnout.journal.Samples.sequences;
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
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.CRC32C;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.wire.DocumentContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The journal in {@code format-1} was written by the first release, and must never be changed or written anew. */
class FormatTest {
    @TempDir
    Path scratch;

    private Path fixture() throws Exception {
        Path copy = scratch.resolve("journal");
        Samples.copy(Path.of(FormatTest.class.getResource("format-1").toURI()), copy);
        return copy;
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
    void refusesALaterFormat() throws Exception {
        Path directory = fixture();
        byte[] state = Files.readAllBytes(directory.resolve("state"));
        state[8] = 3;
        CRC32C crc = new CRC32C();
        crc.update(state, 0, 508);
        ByteBuffer.wrap(state).order(ByteOrder.LITTLE_ENDIAN).putInt(508, (int) crc.getValue());
        Files.write(directory.resolve("state"), state);
        assertThatThrownBy(() -> JournalReader.open(directory)).hasMessageContaining("has format 3");
    }

    @Test
    void anEventKeepsTheIdOfItsExchange() throws Exception {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, fixture());
            for (long id : new long[] {0, 7, Long.MIN_VALUE, 7}) {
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
            assertThat(ids).containsExactly(0L, 0L, 0L, 0L, 0L, 0L, 7L, Long.MIN_VALUE, 7L);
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
