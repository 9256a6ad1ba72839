package io.turnout.broker;

import static io.turnout.broker.Peer.persistent;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.spi.EngineAccess;
import io.turnout.journal.Journal;
import io.turnout.journal.spi.FileExtent;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordLog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How queues get out of retention's way. */
class ReclaimTest {
    private static final int MIB = 1 << 20;
    private static final int LIMIT = 8 * MIB;
    private static final long ROOMY = 8L << 30;
    private static final String UPLOAD = "x".repeat(128 << 10);

    @TempDir
    Path directory;

    private RecordLog records;
    private long heldSequence;

    /** Notes are most of the events and next to none of the bytes. A stream has them in the journal alone. */
    @ParameterizedTest
    @ValueSource(strings = {"classic", "stream"})
    void smallNotesDoNotKeepLargeUploads(String type) {
        List<String> notes = new ArrayList<>();
        try (Rig rig = open(LIMIT)) {
            Peer peer = rig.connect().queue("notes", Map.of("x-queue-type", type));
            for (int round = 0; round < 3; round++) {
                upload(rig, peer, 100, notes);
                passUntil(rig, () -> bytes(rig) <= LIMIT);
            }
        }
        try (Rig rig = open(LIMIT)) {
            Peer peer = rig.connect();
            assertThat(
                            type.equals("stream")
                                    ? peer.consumeFrom("notes", "first").await(notes.size())
                                    : peer.drain("notes"))
                    .isEqualTo(notes);
        }
    }

    /** The files that are due first are full of needed messages, but those are a small part of all that they keep. */
    @Test
    void aDenseRunOfMessagesDoesNotKeepTheHistoryBehindIt() {
        List<String> bodies = IntStream.range(0, 24).mapToObj(i -> i + UPLOAD).toList();
        try (Rig rig = open(2 * LIMIT)) {
            Peer peer = rig.connect().queue("q").queue("notes");
            bodies.forEach(body -> peer.send("q", persistent(), body).sync());
            upload(rig, peer, 120, new ArrayList<>());
            passUntil(rig, () -> bytes(rig) <= 2 * LIMIT);
        }
        try (Rig rig = open(2 * LIMIT)) {
            assertThat(rig.connect().drain("q")).isEqualTo(bodies);
        }
    }

    /** The uploads are few of the events and most of the bytes, so copying them would free next to nothing. */
    @Test
    void largeMessagesAmongManySmallEventsAreNotCopied() {
        try (Rig rig = open(LIMIT)) {
            Peer peer = rig.connect().queue("uploads");
            for (int i = 0; i < 160; i++) {
                peer.send("uploads", persistent(), UPLOAD);
                IntStream.range(0, 20).forEach(tick -> peer.publish("amq.topic", "tick", ""));
                peer.sync();
                rig.pass(1000);
            }
            assertThat(JournalAccess.of(rig.journal).firstSequence()).isLessThan(2);
            assertThat(bytes(rig)).isLessThan(21 * MIB);
        }
    }

    @Test
    void aShortDiskGetsAllButWhatQueuesNeed() {
        List<String> notes = new ArrayList<>();
        try (Rig rig = open(ROOMY)) {
            upload(rig, rig.connect().queue("notes"), 100, notes);
            rig.journal.setMinFreeBytes(Long.MAX_VALUE);
            passUntil(rig, () -> bytes(rig) < MIB);
        }
        try (Rig rig = open(ROOMY)) {
            assertThat(rig.connect().drain("notes")).isEqualTo(notes);
        }
    }

    @Test
    void aBacklogStaysOnAShortDiskAndGoesOnceItIsConsumed() {
        List<String> bodies = IntStream.range(0, 50).mapToObj(i -> i + UPLOAD).toList();
        try (Rig rig =
                Rig.of(engine -> Journal.builder(directory).retainBytes(ROOMY).attach(engine), 4 * MIB)) {
            Peer peer = rig.connect().queue("q");
            bodies.forEach(body -> peer.send("q", body).sync());
            long last = ((EngineAccess) rig.engine).lastSequence();
            rig.until(() -> rig.journal.writtenSequence() == last);
            rig.journal.setMinFreeBytes(Long.MAX_VALUE);
            passUntil(rig, () -> JournalAccess.of(rig.journal).files().size() > 1);

            assertThat(peer.drain("q")).isEqualTo(bodies);
            passUntil(rig, () -> JournalAccess.of(rig.journal).firstSequence() > last);
        }
    }

    @Test
    void publishersWaitForCopyingWhenTheDiskIsNearlyFull() throws InterruptedException {
        try (Rig rig = openJustAboveTheFloor()) {
            upload(rig, rig.connect().queue("notes"), 20, new ArrayList<>());
            long last = ((EngineAccess) rig.engine).lastSequence();
            fillDisk(rig);
            assertThat(rig.broker.hasRoom()).isFalse();
            passUntil(rig, rig.broker::hasRoom);
            assertThat(heldSequence).as("the first event still needed").isGreaterThan(last);
        }
    }

    @Test
    void publishersDoNotWaitForABacklogThatIsNotWorthCopying() throws InterruptedException {
        try (Rig rig = openJustAboveTheFloor()) {
            Peer peer = rig.connect().queue("q");
            IntStream.range(0, 20)
                    .forEach(i -> peer.send("q", persistent(), UPLOAD).sync());
            fillDisk(rig);
            rig.until(rig.broker::hasRoom);
            assertThat(JournalAccess.of(rig.journal).firstSequence()).isLessThan(2);
        }
    }

    /** Whatever the floor, this broker is not told that it has been reached. */
    private Rig openJustAboveTheFloor() {
        return Rig.of(
                engine -> Proxies.withRecordLog(
                        Journal.builder(directory).retainBytes(ROOMY).attach(engine),
                        real -> (proxy, method, arguments) -> {
                            records = (RecordLog) real;
                            if (method.getName().equals("hold")) {
                                heldSequence = (long) arguments[0];
                            }
                            return method.getName().equals("isDiskShort") ? false : method.invoke(real, arguments);
                        }),
                Rig.MEMORY);
    }

    /** Gives the broker one turn after retention has asked it for all files. */
    private void fillDisk(Rig rig) throws InterruptedException {
        assertThat(rig.broker.hasRoom()).isTrue();
        long requests = records.holdRequests();
        rig.journal.setMinFreeBytes(Long.MAX_VALUE);
        while (records.heldFiles().isEmpty() || records.holdRequests() == requests) {
            Thread.sleep(1);
        }
        rig.broker.poll();
    }

    private Rig open(long limit) {
        return Rig.of(engine -> Journal.builder(directory).retainBytes(limit).attach(engine), Rig.MEMORY);
    }

    private static void upload(Rig rig, Peer peer, int count, List<String> notes) {
        for (int i = 0; i < count; i++) {
            String[] more = IntStream.range(notes.size(), notes.size() + 20)
                    .mapToObj(number -> "note " + number)
                    .toArray(String[]::new);
            notes.addAll(List.of(more));
            peer.publish("amq.topic", "upload", UPLOAD)
                    .send("notes", persistent(), more)
                    .sync();
            rig.pass(100);
        }
    }

    private static void passUntil(Rig rig, BooleanSupplier condition) {
        rig.until(() -> {
            rig.advance(10);
            return condition.getAsBoolean();
        });
    }

    private static long bytes(Rig rig) {
        return JournalAccess.of(rig.journal).files().stream()
                .mapToLong(FileExtent::bytes)
                .sum();
    }
}
