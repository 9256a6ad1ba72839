package io.turnout.server.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.turnout.testsupport.Program;
import io.turnout.testsupport.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What release 0.1.0 stored opens whole. */
class MigrationTest {
    /** The model of the disk holds each file in the heap. This limit still deletes nothing. */
    private static final String SMALL_FILES = "journal.retain-size = '32 MiB'";

    @TempDir
    Path scratch;

    @ParameterizedTest
    @EnumSource
    void opensWhole(Format1Directory old) throws Exception {
        Format1Directory.checkWhole(old.unpack(scratch));
    }

    @ParameterizedTest
    @EnumSource
    void isStillWholeAfterRestarts(Format1Directory old) throws Exception {
        old.unpack(scratch);
        Format1Directory.serve(scratch).close();
        Format1Directory.serve(scratch).close();
        Format1Directory.checkWhole(scratch);
    }

    /**
     * Ends the first start just before a change to a file or a sync, and opens what a kill leaves, and then what a power
     * failure does. The long run takes every step in turn, and the quick one a few.
     */
    @ParameterizedTest
    @EnumSource
    @EnabledOnOs({OS.LINUX, OS.MAC})
    @Timeout(value = 1, unit = TimeUnit.HOURS) // each wait has a limit of its own
    void isWholeWhereverTheMigrationIsKilled(Format1Directory old) throws Exception {
        int stride = Boolean.getBoolean("turnout.long") ? 1 : 17;
        int step = Integer.getInteger("turnout.step", Math.min(stride, old == Format1Directory.CLEAN ? 3 : 11));
        int kills = 0;
        for (; killAt(old, step); step += stride) {
            kills++;
        }
        System.out.printf("%s: %d kills, and migrated before step %d%n", old, kills, step);
        assertThat(kills).isPositive();
    }

    /** Returns false if the migration was over before that step. */
    private boolean killAt(Format1Directory old, int step) throws Exception {
        try (Scratch work = new Scratch(Files.createDirectory(scratch.resolve("step-" + step)))) {
            Path disk = work.path().resolve("disk");
            Path data = old.unpack(disk.resolve("data"));
            SyncedCopy synced = new SyncedCopy(Files.createDirectory(work.path().resolve("synced")));
            for (Path path : tree(disk)) {
                synced.around(path, () -> {});
            }

            boolean killed;
            try (Served server =
                    Served.start(data, SMALL_FILES, List.of(), Probe.flags(work.path(), synced, null, step))) {
                Process process = server.program().process();
                Served.await(() -> !process.isAlive() || isMigrated(data));
                process.toHandle().destroyForcibly();
                Program.Result result = server.program().result();
                assertThat(result.stderr()).doesNotContain("SEVERE", "turnout: ");
                killed = result.exitCode() == Probe.HALTED;
            }

            Path copy = work.path().resolve("killed");
            for (Path path : tree(data)) {
                Files.copy(path, copy.resolve(data.relativize(path)));
            }
            assertThatCode(() -> Format1Directory.checkWhole(copy))
                    .as("killed at step %d", step)
                    .doesNotThrowAnyException();
            PowerFailure.strike(disk, synced, new SplittableRandom(step), step % 2 == 0 ? 0 : 0.5);
            assertThatCode(() -> Format1Directory.checkWhole(data))
                    .as("power failure at step %d", step)
                    .doesNotThrowAnyException();
            return killed;
        }
    }

    /** The files that format 2 has no use for go last. */
    private static boolean isMigrated(Path data) throws IOException {
        try (Stream<Path> files = Files.list(data)) {
            return files.map(Path::toString)
                    .noneMatch(name -> name.endsWith(".cursor") || name.endsWith("accounts.json"));
        }
    }

    private static List<Path> tree(Path directory) throws IOException {
        try (Stream<Path> all = Files.walk(directory)) {
            return all.toList();
        }
    }
}
