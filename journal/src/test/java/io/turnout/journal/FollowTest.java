package io.turnout.journal;

import static io.turnout.journal.Samples.MIB;
import static io.turnout.journal.Samples.await;
import static io.turnout.journal.Samples.range;
import static io.turnout.journal.Samples.sequences;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Engine;
import io.turnout.engine.EventHandler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FollowTest {
    @TempDir
    Path directory;

    private static EventHandler expectingEach(AtomicLong next) {
        return event -> {
            if (Samples.check(event) != next.getAndIncrement()) {
                throw new AssertionError(event + " came in place of " + (next.get() - 1));
            }
        };
    }

    @Test
    void goesLiveUnderLoadWithNoGapAndNoRepeat() {
        List<Playback> playbacks = new ArrayList<>();
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.builder(directory).fileBytes(MIB).attach(engine);
            for (int joiner = 0; joiner < 4; joiner++) {
                Samples.publish(engine, 25_000, 60);
                playbacks.add(journal.replay().from(7).follow().start(expectingEach(new AtomicLong(7))));
            }
        }
        assertThat(playbacks)
                .allSatisfy(playback -> assertThat(playback.completion()).isCompletedWithValue(99_993L));
    }

    /** A writer that fails to start a file deletes it, and makes it again. */
    @Test
    void aReaderFollowsAnEmptyFileThatIsReplaced(@TempDir Path ahead) throws Exception {
        Samples.record(ahead, 10, 1);
        Path copy = directory.resolve("copy");
        Samples.copy(ahead, copy);
        Samples.record(ahead, 10, 1);
        Path whole = Samples.files(ahead, ".cq4").get(1);
        Path empty = copy.resolve(ahead.relativize(whole));
        Files.createDirectory(empty.getParent());
        Files.write(empty, new byte[16 << 10]);
        AtomicLong next = new AtomicLong();
        try (JournalReader reader = JournalReader.open(copy);
                Playback playback = reader.replay().follow().start(expectingEach(next))) {
            await(() -> next.get() == 10);
            Thread.sleep(100); // for it to open the empty file
            Files.move(whole, empty, StandardCopyOption.ATOMIC_MOVE);
            await(() -> next.get() == 20 || playback.completion().isDone());
            assertThat(next).hasValue(20);
        }
    }

    @Test
    void aReaderFollowsAcrossFilesAndRestarts() {
        Samples.record(directory, 1, 1);
        AtomicLong next = new AtomicLong();
        try (JournalReader reader = JournalReader.open(directory)) {
            Playback playback = reader.replay().follow().start(expectingEach(next));
            Samples.record(directory, 30_000, 100);
            Samples.record(directory, 0, 100);
            Samples.record(directory, 999, 100);
            await(() -> next.get() == 31_000 || playback.completion().isDone());
            playback.close();
            assertThat(playback.completion()).isCompletedWithValue(31_000L);
        }
    }

    @Test
    void endsAtItsLimitEvenIfThatEventIsNotRecorded() {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.builder(directory).record("sample.0.*").attach(engine);
            Playback playback = journal.replay().to(10).follow().start(event -> {});
            Samples.publish(engine, 11, 1);
            assertThat(playback.completion().join()).isEqualTo(2);
        }
    }

    @Test
    void aHandlerMayStopItsOwnReplay() {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            CompletableFuture<Playback> self = new CompletableFuture<>();
            self.complete(journal.replay().follow().start(event -> self.join().close()));
            Samples.publish(engine, 100, 1);
            assertThat(self.join().completion().join()).isEqualTo(1);
        }
    }

    @Test
    void anInterruptEndsAReplayThatFollows() {
        Samples.record(directory, 1, 1);
        try (JournalReader reader = JournalReader.open(directory)) {
            assertThat(reader.replay()
                            .follow()
                            .run(event -> Thread.currentThread().interrupt()))
                    .isEqualTo(1);
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aNamedCursorResumesAfterARestart() {
        String name = "../billing/ünïcode";
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            Samples.publish(engine, 10, 1);
            NamedCursor cursor = journal.cursor(name);
            assertThatThrownBy(() -> journal.replay()
                            .from(cursor)
                            .run(event -> assertThat(event.sequence()).isLessThan(4)))
                    .isInstanceOf(AssertionError.class);
            assertThatThrownBy(() -> cursor.advanceTo(10)).hasMessageContaining("10");
            assertThatThrownBy(() -> journal.cursor("")).hasMessageContaining("1 to 255 bytes");
        }
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            assertThat(journal.info().cursors()).isEqualTo(Map.of(name, 3L));
            assertThat(sequences(journal.replay().from(journal.cursor(name)))).isEqualTo(range(4, 9));
            assertThat(sequences(journal.replay().from(journal.cursor(name)))).isEmpty();
            journal.cursor(name).delete();
            assertThat(journal.cursors()).isEmpty();
            assertThat(journal.info().cursors()).isEmpty();
        }
    }

    @Test
    void aCursorSkipsNoEventThatATimeLimitLeftForLater() {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            for (long time : new long[] {10, 30, 20, 40}) {
                engine.publisher().draft("at").timeNanos(time).publish(new byte[0]);
            }
            List<Long> times = new ArrayList<>();
            Replay replay = journal.replay().from(journal.cursor("nightly"));
            replay.to(Instant.EPOCH.plusNanos(25)).run(event -> times.add(event.timeNanos()));
            assertThat(times).containsExactly(10L);
            replay.to(Instant.EPOCH.plusNanos(40)).run(event -> times.add(event.timeNanos()));
            assertThat(times).containsExactly(10L, 30L, 20L, 40L);
        }
    }

    @Test
    void aCursorIsStoredOnlyAsFarAsIsSynced() throws Exception {
        try (Engine engine = Engine.start()) {
            Journal journal =
                    Journal.builder(directory).syncInterval(Duration.ofDays(1)).attach(engine);
            journal.awaitSynced(Samples.publish(engine, 5, 1));
            journal.cursor("c").advanceTo(Samples.publish(engine, 5, 1));
            await(() -> journal.info().cursors().get("c") >= 0);
            assertThat(journal.info().cursors()).containsEntry("c", 4L);
            journal.sync();
            await(() -> journal.info().cursors().get("c") == 9);
        }
    }
}
