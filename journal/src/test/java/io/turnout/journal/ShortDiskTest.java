package io.turnout.journal;

import static io.turnout.journal.Samples.MIB;
import static io.turnout.journal.Samples.await;
import static io.turnout.journal.Samples.range;
import static io.turnout.journal.Samples.sequences;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Engine;
import io.turnout.journal.spi.JournalAccess;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What retention gives up to a disk that is under its floor. */
class ShortDiskTest {
    private static final long UNREACHABLE_FLOOR = Long.MAX_VALUE;

    @TempDir
    Path directory;

    private JournalBuilder roomy() {
        return Journal.builder(directory).retainBytes(8L << 30);
    }

    private static long firstSequence(Journal journal) {
        return JournalAccess.of(journal).firstSequence();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void underEitherLimitEvenTheFileBeingWrittenGivesWay(boolean bySize) throws InterruptedException {
        try (Engine engine = Engine.start()) {
            Journal journal =
                    (bySize ? roomy() : Journal.builder(directory).retainFor(Duration.ofDays(7))).attach(engine);
            long last = Samples.publish(engine, 1000, 4000);
            journal.sync();
            assertThat(journal.info().files()).isOne();

            journal.setMinFreeBytes(UNREACHABLE_FLOOR);
            await(() -> firstSequence(journal) == last + 1);

            journal.setMinFreeBytes(16 * MIB);
            long next = Samples.publish(engine, 1000, 4000);
            assertThat(sequences(journal.replay())).isEqualTo(range(last + 1, next));
        }
    }

    @Test
    void whatACursorNeedsStays() throws InterruptedException {
        long last;
        try (Engine engine = Engine.start()) {
            Journal journal = roomy().fileBytes(MIB).attach(engine);
            NamedCursor cursor = journal.cursor("slow");
            last = Samples.publish(engine, 1500, 4000);
            cursor.advanceTo(700);
            journal.sync();
            journal.setMinFreeBytes(UNREACHABLE_FLOOR);
            await(() -> firstSequence(journal) > 0);
        }
        try (JournalReader reader = JournalReader.open(directory)) {
            assertThat(sequences(reader.replay().from(701))).isEqualTo(range(701, last));
        }
    }

    @Test
    void historyGivesWayBeforeTheJournalOpens() {
        Samples.record(directory, 1500, 4000);
        try (Engine engine = Engine.start()) {
            assertThat(firstSequence(roomy().minFreeBytes(UNREACHABLE_FLOOR).attach(engine)))
                    .isGreaterThan(1000);
        }
    }

    @Test
    void aJournalWithNoLimitDeletesNothing() {
        Samples.record(directory, 1500, 4000);
        try (Engine engine = Engine.start()) {
            Journal.builder(directory).minFreeBytes(UNREACHABLE_FLOOR).attach(engine);
        }
        try (JournalReader reader = JournalReader.open(directory)) {
            assertThat(sequences(reader.replay())).isEqualTo(range(0, 1499));
        }
    }
}
