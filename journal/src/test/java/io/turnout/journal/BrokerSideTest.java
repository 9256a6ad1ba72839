package io.turnout.journal;

import static io.turnout.journal.Samples.MIB;
import static io.turnout.journal.spi.RecordKind.ACK;
import static io.turnout.journal.spi.RecordKind.CHECKPOINT;
import static io.turnout.journal.spi.RecordKind.ENQUEUE;
import static io.turnout.journal.spi.RecordKind.MESSAGE;
import static io.turnout.journal.spi.RecordKind.TOPOLOGY;
import static io.turnout.journal.spi.RecordLog.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Engine;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.EventView;
import io.turnout.journal.spi.EventCursor;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordCursor;
import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrokerSideTest {
    @TempDir
    Path directory;

    private final Semaphore wakes = new Semaphore(0);
    private Engine engine;
    private JournalAccess journal;
    private RecordLog log;

    /** Restarts the journal, and returns what the broker recovers. */
    private List<String> restart(String... recordedPatterns) {
        close();
        engine = Engine.start();
        Samples.identifyExchange(engine);
        journal = (JournalAccess) Journal.builder(directory)
                .fileBytes(2 * MIB)
                .syncInterval(Duration.ofDays(1))
                .record(recordedPatterns)
                .attach(engine);
        log = journal.openRecordLog(wakes::release);
        List<String> recovered = new ArrayList<>();
        log.recover((kind, ticket, afterSequence, payload) -> recovered.add(kind + " " + payload));
        return recovered;
    }

    @AfterEach
    void close() {
        if (engine != null) {
            engine.close();
        }
    }

    private long append(RecordKind kind, String text) {
        return log.append(kind, NONE, Slice.of(text).array(), 0, text.length());
    }

    /** Looks only when woken, as the broker does. */
    private void awaitWake(BooleanSupplier condition) throws InterruptedException {
        do {
            wakes.acquire();
        } while (!condition.getAsBoolean());
    }

    @Test
    void everyRequestIsAnsweredAndARecordFollowsItsEvents() throws InterruptedException {
        restart();
        for (int round = 0; round < 300; round++) {
            long sequence = Samples.publish(engine, 1 + round % 5, 10);
            long ticket = log.append(ENQUEUE, sequence, new byte[8], 0, 8);
            if (round % 2 == 0) {
                log.requestWrite(NONE, ticket);
                awaitWake(() -> log.writtenTicket() == ticket);
                assertThat(journal.writtenSequence()).isEqualTo(sequence);
            }
            log.requestSync(NONE, ticket);
            awaitWake(() -> log.syncedTicket() == ticket);
            assertThat(log.syncedSequence()).isEqualTo(sequence);
        }
        wakes.drainPermits();
        log.requestSync(0, 1);
        wakes.acquire();
        assertThatThrownBy(() -> journal.openRecordLog(() -> {})).hasMessageContaining("already");
    }

    @Test
    void recoversFromTheLatestWholeCheckpoint() {
        assertThat(restart()).isEmpty();
        append(TOPOLOGY, "queue");
        assertThat(restart()).containsExactly("TOPOLOGY queue");

        log.beginCheckpoint(NONE);
        append(CHECKPOINT, "first half");
        append(ACK, "meanwhile");
        append(CHECKPOINT, "second half");
        log.endCheckpoint();
        append(ENQUEUE, "later");
        log.beginCheckpoint(NONE);
        append(CHECKPOINT, "never ended");
        long ticket = append(ACK, "last");
        assertThat(restart())
                .containsExactly(
                        "CHECKPOINT first half",
                        "CHECKPOINT second half",
                        "ACK meanwhile",
                        "ENQUEUE later",
                        "ACK last");
        assertThat(append(ACK, "next")).isEqualTo(ticket + 1);
    }

    @Test
    void aCheckpointFallsDueAsRecordsPileUp() {
        restart();
        assertThat(log.checkpointDue()).isFalse();
        for (int i = 0; i < 17; i++) {
            log.append(ACK, NONE, new byte[MIB], 0, MIB);
        }
        assertThat(log.checkpointDue()).isTrue();
        log.beginCheckpoint(NONE);
        log.endCheckpoint();
        assertThat(log.checkpointDue()).isFalse();
        assertThat(restart()).isEmpty();
    }

    @Test
    void readsRecordsBackByTicketInAnyOrder() {
        restart();
        Random random = new Random(2);
        int[] sizes = random.ints(3000, 0, 2000).toArray();
        sizes[1500] = 3 * MIB;
        for (int i = 0; i < sizes.length; i++) {
            log.append(MESSAGE, Samples.publish(engine, 1, 100), Samples.body(i + 1, sizes[i]), 0, sizes[i]);
        }
        restart();
        try (RecordCursor cursor = journal.openRecordCursor()) {
            for (int step = 0, ticket = 1501; step < 1000; step++) {
                assertThat(cursor.read(ticket).toArray()).isEqualTo(Samples.body(ticket, sizes[ticket - 1]));
                ticket = 1 + Math.floorMod(ticket + random.nextInt(step % 9 == 0 ? 3000 : 9) - 4, sizes.length);
            }
            assertThat(cursor.read(sizes.length + 1)).isNull();
            assertThat(cursor.read(sizes.length)).isNotNull();
        }
    }

    @Test
    void readsEventsBackBySequenceInAnyOrderWhileMoreAreWritten() throws InterruptedException {
        restart("sample.1.*", "sample.2.*", "sample.5.*");
        Random random = new Random(3);
        try (EventCursor cursor = journal.openEventCursor()) {
            assertThat(cursor.next()).isNull();
            long sequence = 0;
            for (int round = 0; round < 40; round++) {
                long last = Samples.publish(engine, random.nextInt(2000), 400);
                log.requestWrite(last, NONE);
                awaitWake(() -> journal.writtenSequence() == last);
                for (int step = 0; step < 100; step++) {
                    sequence = Math.floorMod(sequence + random.nextInt(step % 9 == 0 ? 40_000 : 12) - 4, last + 20);
                    EventView event = cursor.read(sequence);
                    boolean recorded = sequence <= last && List.of(1L, 2L, 5L).contains(sequence % 7);
                    assertThat(event == null ? -1 : Samples.check(event)).isEqualTo(recorded ? sequence : -1);
                }
            }
        }
    }

    @Test
    void seeksByTimeAndThenReadsEverything() throws InterruptedException {
        restart();
        for (long time : new long[] {10, 30, 20, 40}) {
            engine.publisher().draft("a").timeNanos(time).publish(new byte[0]);
        }
        ((Journal) journal).sync();
        try (EventCursor cursor = journal.openEventCursor()) {
            cursor.seekTime(25);
            assertThat(cursor.next().sequence()).isEqualTo(1);
            assertThat(cursor.next().sequence()).isEqualTo(2);
            cursor.seekTime(41);
            assertThat(cursor.next()).isNull();
            ((Journal) journal)
                    .awaitSynced(engine.publisher().draft("a").timeNanos(5).publish(new byte[0]));
            assertThat(cursor.next().sequence()).isEqualTo(4);
        }
    }
}
