package io.turnout.journal;

import static io.turnout.journal.Samples.sequences;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayStartTest {
    private static final long STEP = 100_000_000;

    @TempDir
    Path scratch;

    private int crashes;

    @Test
    void aStartBeyondTheEndIsRefused() {
        Path directory = scratch.resolve("data");
        eachWay(directory, journal -> {
            assertRefused(journal, 5000, "has had no event");
            assertThat(sequences(journal.replay().from(0))).isEmpty();
        });
        Samples.record(directory, 10, 1);
        eachWay(directory, journal -> {
            assertRefused(journal, 11, "ends at sequence 9");
            assertThat(sequences(journal.replay().from(10))).isEmpty();
        });
    }

    @Test
    void aStartInATailThatACrashDroppedIsRefused() throws Exception {
        Path crashed = crash(scratch.resolve("data"), 10, List.of());
        try (JournalReader unrecovered = JournalReader.open(crashed)) {
            assertThatThrownBy(() -> sequences(unrecovered.replay().from(15)))
                    .hasMessageContaining("ends at sequence 9");
        }
        eachWay(crashed, journal -> {
            assertRefused(journal, 15, "from sequence 10 on were dropped by a crash");
            assertThat(sequences(journal.replay().from(10))).isEmpty();
            assertThat(sequences(journal.replay().from(STEP))).isEmpty();
        });
        Samples.record(crashed, 1, 1);
        eachWay(crashed, journal -> {
            assertRefused(journal, 11, "dropped by a crash");
            assertThat(sequences(journal.replay().from(10))).containsExactly(STEP);
            assertThat(sequences(journal.replay().from(STEP))).containsExactly(STEP);
        });
    }

    @Test
    void aDroppedTailIsKnownAfterManyLaterCrashes() throws Exception {
        Path directory = scratch.resolve("data");
        for (int crash = 0; crash < 11; crash++) {
            directory = crash(directory, 10, List.of());
        }
        eachWay(directory, journal -> {
            for (long run = 0; run < 11; run++) {
                assertRefused(journal, run * STEP + 11, "crash");
                assertThat(sequences(journal.replay().from(run * STEP))).hasSize((int) (11 - run) * 10);
                assertThat(sequences(journal.replay().from(run * STEP + 10))).hasSize((int) (10 - run) * 10);
            }
        });
    }

    @Test
    void aStartAfterEventsThatWereLeftOutOnPurposeIsAccepted() throws Exception {
        Path crashed = crash(scratch.resolve("data"), 6, List.of("sample.0.*"));
        eachWay(crashed, journal -> {
            assertThat(sequences(journal.replay().from(6))).isEmpty();
            assertRefused(journal, 7, "dropped by a crash");
        });
    }

    @Test
    void aStartAmongEventsThatAClosedJournalMissedIsRefused() {
        Path directory = scratch.resolve("data");
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            Samples.publish(engine, 5, 1);
            journal.close();
            Samples.publish(engine, 5, 1);
            assertRefused(journal, 8, "ends at sequence 4");
        }
        eachWay(directory, journal -> {
            assertRefused(journal, 8, "published after the journal had closed");
            assertThat(sequences(journal.replay().from(10))).isEmpty();
        });
    }

    @Test
    void anotherProcessFollowsFromTheEventJustPublished() {
        try (Engine engine = Engine.start();
                Journal journal = Journal.attach(engine, scratch);
                JournalReader reader = JournalReader.open(scratch)) {
            long next = Samples.publish(engine, 1000, 1) + 1;
            Playback follower = reader.replay().from(next).to(next).follow().start(event -> {});
            Samples.publish(engine, 1, 1);
            assertThat(follower.completion().join()).isOne();
        }
    }

    @Test
    void aCursorIsRefusedInADroppedTailAndInAnotherJournal() throws Exception {
        Path other = scratch.resolve("other");
        Samples.record(other, 10, 1);
        Path crashed = crash(scratch.resolve("data"), 10, List.of());
        try (Engine engine = Engine.start();
                JournalReader reader = JournalReader.open(other)) {
            NamedCursor cursor = Journal.attach(engine, crashed).cursor("billing");
            assertThatThrownBy(() -> cursor.advanceTo(10)).hasMessageContaining("dropped by a crash");
            assertThatThrownBy(() -> cursor.advanceTo(STEP)).hasMessageContaining("no event has had");
            assertThatThrownBy(() -> sequences(reader.replay().from(cursor))).hasMessageContaining("another journal");
            cursor.advanceTo(STEP - 1);
            assertThat(cursor.position()).isEqualTo(STEP - 1);
        }
    }

    /** Publishes and syncs, and returns a copy of the directory as a crash would then leave it. */
    private Path crash(Path directory, int events, List<String> recorded) throws IOException, InterruptedException {
        Path image = scratch.resolve("crash-" + ++crashes);
        try (Engine engine = Engine.start()) {
            Journal.builder(directory).record(recorded).attach(engine).awaitSynced(Samples.publish(engine, events, 1));
            Samples.copy(directory, image);
        }
        return image;
    }

    private static void eachWay(Path directory, Consumer<JournalReader> check) {
        try (Engine engine = Engine.start()) {
            check.accept(Journal.attach(engine, directory));
        }
        try (JournalReader reader = JournalReader.open(directory)) {
            check.accept(reader);
        }
    }

    private static void assertRefused(JournalReader journal, long from, String cause) {
        assertThatThrownBy(() -> sequences(journal.replay().from(from)))
                .isInstanceOf(JournalException.class)
                .hasMessageContainingAll("cannot start at sequence " + from, cause);
        assertThatThrownBy(() -> journal.replay().from(from).follow().start(event -> {}))
                .hasMessageContaining(cause);
    }
}
