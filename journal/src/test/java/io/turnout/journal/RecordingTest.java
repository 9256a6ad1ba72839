package io.turnout.journal;

import static io.turnout.journal.Samples.MIB;
import static io.turnout.journal.Samples.range;
import static io.turnout.journal.Samples.sequences;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Draft;
import io.turnout.engine.Engine;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.Publisher;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.Inlet;
import io.turnout.engine.spi.RingReader;
import io.turnout.journal.internal.store.State;
import io.turnout.testsupport.Program;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordingTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(ints = {3, 500, 50_000})
    void replaysWhatSubscribersSawWhateverItsShape(int distinctKeys) {
        Random random = new Random(distinctKeys);
        List<String> delivered = new ArrayList<>();
        try (Engine engine = Engine.start()) {
            Journal.builder(directory).fileBytes(MIB).attach(engine);
            List<Exchange> exchanges = IntStream.range(0, distinctKeys / 10 + 2)
                    .mapToObj(n -> engine.virtualHost("hóst" + n % 3).declareExchange("x" + n, ExchangeType.FANOUT))
                    .toList();
            RingReader witness = ((EngineAccess) engine).openReader("witness", () -> {});
            Publisher publisher = engine.publisher();
            for (int i = 0; i < 20_000; i++) {
                int key = random.nextInt(distinctKeys);
                Draft draft = publisher.draft(Slice.of(Samples.body(key, key % 256)));
                draft.exchange(exchanges.get(random.nextInt(exchanges.size())));
                if (random.nextInt(3) == 0) {
                    draft.timeNanos(random.nextLong());
                }
                if (random.nextInt(3) == 0) {
                    draft.properties(new PropertiesBuilder().contentType("text/" + i));
                }
                draft.publish(Samples.body(i, random.nextInt(4) == 0 ? 0 : random.nextInt(200)));
                witness.poll((event, matches) -> delivered.add(Samples.describe(event)), 10);
            }
            witness.close();
        }
        List<String> replayed = new ArrayList<>();
        try (JournalReader reader = JournalReader.open(directory)) {
            reader.replay().run(event -> replayed.add(Samples.describe(event)));
        }
        assertThat(replayed).hasSize(20_000).isEqualTo(delivered);
    }

    @Test
    void recordsEventsLargerThanAnExcerptAndThanAFile() {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.builder(directory).fileBytes(MIB).attach(engine);
            List<Integer> sizes = new ArrayList<>(List.of(1, 16 * MIB, 7, 3 * MIB + 1));
            IntStream.range(MIB / 2 - 1200, MIB / 2 - 1180).forEach(sizes::add);
            sizes.forEach(size -> Samples.publish(engine, 1, size));

            List<Integer> replayed = new ArrayList<>();
            journal.replay().run(event -> {
                Samples.check(event);
                replayed.add(event.body().length());
            });
            assertThat(replayed).isEqualTo(sizes);
        }
    }

    @Test
    void carriesOnWithoutAGapAfterAClose() {
        Samples.record(directory, 10, 8);
        Samples.record(directory, 0, 8);
        try (Engine engine = Engine.start();
                Journal journal = Journal.attach(engine, directory)) {
            Samples.publish(engine, 5, 8);
            assertThat(sequences(journal.replay())).isEqualTo(range(0, 14));
            assertThat(journal.info().closedCleanly()).isFalse();
        }
        try (JournalReader reader = JournalReader.open(directory)) {
            JournalInfo info = reader.info();
            assertThat(info.earliestTime()).isBeforeOrEqualTo(info.latestTime());
            assertThat(info)
                    .isEqualTo(new JournalInfo(
                            2, 3, info.bytes(), 15, 0, 14, info.earliestTime(), info.latestTime(), true, Map.of()));
        }
    }

    @Test
    void anEmptyJournalReplaysNothing() throws Exception {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            journal.sync();
            assertThat(sequences(journal.replay().from(0))).isEmpty();
            assertThat(journal.info().firstSequence()).isEqualTo(-1);
            assertThat(journal.verify(Progress.NONE).isIntact()).isTrue();
        }
    }

    @Test
    void manyThreadsWaitForTheirOwnEvents() {
        try (Engine engine = Engine.start()) {
            Journal journal =
                    Journal.builder(directory).syncInterval(Duration.ofDays(1)).attach(engine);
            List<CompletableFuture<Void>> threads = IntStream.range(0, 4)
                    .mapToObj(n -> CompletableFuture.runAsync(
                            () -> publishAndAwait(engine.publisher(), journal), task -> new Thread(task).start()))
                    .toList();
            threads.forEach(CompletableFuture::join);
            assertThat(journal.syncedSequence()).isEqualTo(399);
            assertThatThrownBy(() -> journal.awaitSynced(400)).hasMessageContaining("400");
            assertThatThrownBy(() -> journal.awaitSynced(Publisher.DEFERRED)).hasMessageContaining("sync()");
        }
    }

    private static void publishAndAwait(Publisher publisher, Journal journal) {
        try {
            for (int i = 0; i < 100; i++) {
                long sequence = publisher.publish("a", new byte[1]);
                journal.awaitSynced(sequence);
                assertThat(journal.syncedSequence()).isGreaterThanOrEqualTo(sequence);
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void syncsByItselfWhenNobodyAsks() {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.builder(directory)
                    .syncInterval(Duration.ofMillis(5))
                    .attach(engine);
            long last = Samples.publish(engine, 3, 8);
            Samples.await(() -> journal.syncedSequence() == last);
            assertThat(journal.writtenSequence()).isEqualTo(last);
        }
    }

    @Test
    void recordsChosenPatternsAndWhatAQueueNeedsButNeverASecret() throws Exception {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.builder(directory).record("keep.#").attach(engine);
            EngineAccess access = (EngineAccess) engine;
            Exchange topic = engine.exchange("amq.topic");
            try (RingReader broker = access.openReader("broker", () -> {})) {
                broker.newDestination("durable", "durable", true).bind(topic, "*.queued", Map.of());
                for (String key : List.of("keep.1", "drop.1", "drop.queued")) {
                    engine.publisher().publish(key, new byte[0]);
                }
                Inlet inlet = access.openInlet();
                inlet.begin(topic, Slice.of("keep.queued"));
                inlet.route(Slice.of("keep.queued"), new Slice());
                inlet.claim(new Slice(), 7, EventFlags.UNRECORDED, 0)
                        .putBytes(0, Slice.of("hunter2").array(), 0, 7);
                inlet.commit();
                inlet.flush();
                journal.awaitSynced(3);
            }
            List<String> keys = new ArrayList<>();
            journal.replay().run(event -> keys.add(event.key().toString()));
            assertThat(keys).containsExactly("keep.1", "drop.queued");
        }
        for (Path file : Samples.files(directory, ".cq4")) {
            assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
                    .contains("keep.1")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void isPrivateToItsOwner() throws IOException {
        Path data = directory.resolve("a/b");
        Samples.record(data, 1, 1);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data)))
                .isEqualTo("rwx------");
        assertThat(Files.getPosixFilePermissions(Samples.files(data, ".cq4").get(0)))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void refusesASecondWriterByName() {
        try (Engine engine = Engine.start();
                Engine other = Engine.start()) {
            Journal.attach(engine, directory);
            assertThatThrownBy(() -> Journal.attach(other, directory))
                    .hasMessage("the journal in " + directory + " is already being written by this process");
            assertThat(Program.java(Samples.command(EndlessWriter.class, directory))
                            .result()
                            .stderr())
                    .contains("is already being written by process "
                            + ProcessHandle.current().pid());
        }
    }

    @Test
    void namesTheFlagsThatAreMissing() {
        assertThat(Program.java(EndlessWriter.class.getName(), directory)
                        .result()
                        .stderr())
                .contains("the journal needs these JVM flags: --add-exports=java.base/sun.nio.ch=ALL-UNNAMED"
                        + " --add-opens=java.base/java.lang.reflect=ALL-UNNAMED"
                        + " --add-exports=java.base/jdk.internal.ref=ALL-UNNAMED");
    }

    @Test
    void namesWhatIsWrongWithAPath() throws IOException {
        Path file = Files.createFile(directory.resolve("file"));
        assertThatThrownBy(() -> JournalReader.open(directory)).hasMessage("there is no journal in " + directory);
        assertThatThrownBy(() -> JournalReader.open(file)).hasMessageEndingWith("it is not a directory");
        try (Engine engine = Engine.start()) {
            assertThatThrownBy(() -> Journal.attach(engine, file))
                    .isInstanceOf(JournalException.class)
                    .hasMessage("cannot open the journal in " + file + ": it is not a directory");
        }
    }

    @Test
    void refusesAnEngineThatHasPublishedAndStaysUsable() {
        try (Engine engine = Engine.start()) {
            Samples.publish(engine, 1, 1);
            assertThatThrownBy(() -> Journal.attach(engine, directory)).hasMessageContaining("already published");
        }
        Samples.record(directory, 2, 1);
        try (JournalReader reader = JournalReader.open(directory)) {
            assertThat(sequences(reader.replay())).containsExactly(0L, 1L);
        }
    }

    @Test
    void sequencesGivenOutAfterTheJournalClosedAreNotGivenOutAgain(@TempDir Path scratch) throws IOException {
        try (State state = new State()) { // near the end of a lease, which must then be renewed
            state.nextSequence = 99_900_000;
            state.create(directory);
        }
        long last;
        try (Engine engine = Engine.builder().ringSize(1024).start();
                Engine second = Engine.start()) {
            Journal.attach(engine, directory).close();
            last = Samples.publish(engine, 200_000, 1);
            Samples.copy(directory, scratch.resolve("crashed"));
            assertThatThrownBy(() -> Journal.attach(second, directory)).hasMessageContaining("this process");
        }
        try (Engine engine = Engine.start()) {
            Journal.attach(engine, directory);
            assertThat(Samples.publish(engine, 1, 1)).isEqualTo(last + 1);
        }
        try (Engine engine = Engine.start()) {
            Journal.attach(engine, scratch.resolve("crashed"));
            assertThat(Samples.publish(engine, 1, 1)).isGreaterThan(last);
        }
    }

    @Test
    void leavesNoThreadMappingOrOpenFileBehind() throws IOException {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.builder(directory).fileBytes(MIB).attach(engine);
            Samples.publish(engine, 4000, 1000);
            assertThat(sequences(journal.replay().from(10))).hasSize(3990);
        }
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("turnout-journal"));
        if (Files.exists(Path.of("/proc/self/maps"))) {
            assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain(directory.toString());
            for (File open : new File("/proc/self/fd").listFiles()) {
                assertThat(open.getCanonicalPath()).doesNotContain(directory.toString());
            }
        }
    }
}
