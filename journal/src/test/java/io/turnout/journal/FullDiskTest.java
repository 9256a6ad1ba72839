package io.turnout.journal;

import static io.turnout.journal.Samples.MIB;
import static io.turnout.journal.Samples.await;
import static io.turnout.journal.Samples.range;
import static io.turnout.journal.Samples.sequences;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;
import io.turnout.journal.spi.TableName;
import io.turnout.testsupport.Program;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class FullDiskTest {
    @TempDir
    Path directory;

    /** Publishes until the journal has not made room in the ring for a while, and returns the last sequence. */
    private static long publishUntilHeldBack(Engine engine, Journal journal) throws InterruptedException {
        Publisher publisher = engine.publisher();
        for (long last = ((EngineAccess) engine).lastSequence(); ; ) {
            if (publisher.tryPublish(Samples.key(last + 1), Samples.body(last + 1, 4000))) {
                last++;
            } else if (journal.isDiskShort() && !journal.awaitSynced(last, Duration.ofMillis(200))) {
                return last;
            }
        }
    }

    @Test
    void underTheFloorPublishersAreHeldBackAndThenGoOn() throws Exception {
        try (Engine engine = Engine.builder().ringSize(256).start()) {
            Journal journal = Journal.attach(engine, directory);
            AtomicInteger wakes = new AtomicInteger();
            RecordLog log = ((JournalAccess) journal).openRecordLog(wakes::incrementAndGet);
            journal.setMinFreeBytes(Long.MAX_VALUE);
            assertThat(log.isDiskShort()).isTrue();
            assertThat(wakes).hasPositiveValue();
            long last = publishUntilHeldBack(engine, journal);
            assertThat(sequences(journal.replay())).hasSizeLessThan((int) last);

            long ack = log.append(RecordKind.ACK, last, new byte[1], 0, 1);
            log.requestSync(RecordLog.NONE, ack);
            await(() -> log.syncedTicket() >= ack);

            journal.setMinFreeBytes(16 * MIB);
            assertThat(log.isDiskShort()).isFalse();
            assertThat(sequences(journal.replay().to(Samples.publish(engine, 1000, 10))))
                    .isEqualTo(range(0, last + 1000));
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "turnout.long", matches = "true", disabledReason = "mounts a volume")
    void survivesAVolumeThatReallyFills() {
        List<Object> command = new ArrayList<>(List.of("unshare", "--map-root-user", "--mount", "sh", "-c"));
        command.addAll(List.of("mount -t tmpfs -o size=96m tmpfs \"$0\" && exec \"$@\"", directory));
        command.addAll(List.of(Path.of(System.getProperty("java.home"), "bin", "java"), "-cp"));
        command.add(System.getProperty("java.class.path"));
        command.addAll(List.of(Samples.command(FullDiskTest.class, directory)));
        Program.Result result = Program.start(command.toArray()).result();
        assertThat(result.exitCode()).as(result.stderr()).isZero();
        assertThat(result.stderr()).contains("is short of space", "takes writes again");
    }

    /** Runs on a small volume of its own. */
    public static void main(String[] arguments) {
        try {
            freeByCursor(Path.of(arguments[0]));
            fillAndFree(Path.of(arguments[0]));
        } catch (Exception | AssertionError e) {
            e.printStackTrace();
            System.exit(1);
        }
    }

    private static void fillAndFree(Path volume) throws Exception {
        Path data = volume.resolve("data");
        Path filler = volume.resolve("filler");
        JournalBuilder options = Journal.builder(data).fileBytes(MIB).minFreeBytes(16 * MIB);
        Engine engine = Engine.builder().ringSize(256).start();
        Journal journal = options.attach(engine);
        RecordLog log = ((JournalAccess) journal).openRecordLog(() -> {});
        for (int round = 0; round < 3; round++) {
            CompletableFuture<Void> filling = CompletableFuture.runAsync(() -> fill(filler));
            long last = publishUntilHeldBack(engine, journal);
            filling.join();
            fill(filler);
            log.requestSync(last, log.append(RecordKind.ACK, last, new byte[1], 0, 1));
            assertThat(journal.awaitSynced(last, Duration.ofMillis(100))).isFalse();
            Files.delete(filler);
            journal.awaitSynced(last);
            assertThat(sequences(journal.replay())).isEqualTo(range(0, last));
            await(() -> !journal.isDiskShort());
        }

        long synced = journal.syncedSequence();
        fill(filler);
        Samples.publish(engine, 10, 4000);
        assertThatThrownBy(journal::close).hasMessageContaining("on disk only up to sequence " + synced);
        engine.close();
        try (Engine next = Engine.start()) {
            assertThatThrownBy(() -> options.attach(next)).isInstanceOf(JournalException.class);
            Files.delete(filler);
            assertThat(sequences(options.attach(next).replay())).isEqualTo(range(0, synced));
        }
    }

    /** No record can be written, and yet a cursor that is advanced or deleted lets files go. */
    private static void freeByCursor(Path volume) throws Exception {
        Path data = volume.resolve("cursors");
        Path filler = volume.resolve("filler");
        JournalBuilder options = Journal.builder(data).retainBytes(4 * MIB).minFreeBytes(16 * MIB);
        try (Engine engine = Engine.start()) {
            Journal journal = options.attach(engine);
            JournalAccess access = JournalAccess.of(journal);
            NamedCursor cursor = journal.cursor("slow");
            journal.awaitSynced(Samples.publish(engine, 3000, 4000));
            Thread.sleep(300); // for the tables to reach the last file
            fill(filler);
            assertThatThrownBy(() -> journal.cursor("new")).hasMessageContaining("short of space");
            assertThatThrownBy(() -> access.table(TableName.ACCOUNTS).write(Map.of("ann", new byte[1]), Set.of()))
                    .hasMessageContaining("short of space");

            cursor.advanceTo(500);
            await(() -> access.firstSequence() > 0);
            try (JournalReader reader = JournalReader.open(data)) {
                assertThat(reader.info().cursors().get("slow")).isBetween(access.firstSequence() - 1, 500L);
            }

            fill(filler);
            cursor.delete();
            await(() -> access.firstSequence() > 2500);
            Files.delete(filler);
        }
        try (JournalReader reader = JournalReader.open(data)) {
            assertThat(reader.info().cursors()).isEmpty();
        }
    }

    private static void fill(Path file) {
        try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
            while (true) {
                out.write(new byte[64 << 10]);
            }
        } catch (IOException full) {
            // That is the aim.
        }
    }
}
