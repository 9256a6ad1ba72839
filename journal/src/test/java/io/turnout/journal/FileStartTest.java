package io.turnout.journal;

import static io.turnout.journal.Samples.MIB;
import static io.turnout.journal.Samples.range;
import static io.turnout.journal.Samples.sequences;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Engine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps Chronicle from opening a file that the journal has just created, as a shortage of handles can. */
class FileStartTest {
    private final AtomicInteger failuresLeft = new AtomicInteger();

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void goesOnAfterSoManyFailuresInARow(int failures) throws InterruptedException {
        InstantSource clock = () -> {
            obstructNewFile(); // the writer reads the time just before Chronicle opens it
            return Instant.now();
        };
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.builder(directory)
                    .fileBytes(MIB)
                    .clock(clock.withZone(ZoneOffset.UTC))
                    .attach(engine);
            failuresLeft.set(failures);
            long last = Samples.publish(engine, 400, 4000);
            assertThat(journal.awaitSynced(last, Duration.ofSeconds(30))).isTrue();
            assertThat(failuresLeft).hasValue(0);
        }
        try (Engine engine = Engine.start()) {
            assertThat(sequences(Journal.attach(engine, directory).replay())).isEqualTo(range(0, 399));
        }
    }

    /** Puts a directory in place of the newest file, if it has no header yet. */
    private void obstructNewFile() {
        if (failuresLeft.get() == 0 || !Thread.currentThread().getName().equals("turnout-journal")) {
            return;
        }
        List<Path> files = Samples.files(directory, ".cq4");
        Path newest = files.get(files.size() - 1);
        try {
            if (Files.readAllBytes(newest)[0] == 0 && Files.size(newest) <= 64 << 10) {
                Files.delete(newest);
                Files.createDirectory(newest);
                failuresLeft.decrementAndGet();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
