package io.turnout.server.durability;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.testsupport.Program;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Starts a server on damaged files. It never delivers an altered message, and never loses one without saying so. */
class DamagedFilesTest {
    private final Audit audit = new Audit();

    @TempDir
    Path scratch;

    private Path data;

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Boolean.getBoolean("turnout.long") ? 30 : 1);
    }

    @Test
    void aTornEndIsDroppedAndCostsNothingConfirmed() throws Exception {
        fill(false);
        Path newest = Served.files(data).get(Served.files(data).size() - 1);
        String whole = Files.readString(newest, ISO_8859_1).substring(0, endOfExcerpts(newest));
        Files.writeString(newest, whole + "\0\1\0\0TNF\2torn", ISO_8859_1); // the first bytes of one more

        assertThat(drain(data)).contains("torn end").doesNotContain("SEVERE", "turnout: ");
        assertThat(audit.check()).isEmpty();
        assertThat(turnout("journal", "verify", data).exitCode()).isZero();
    }

    @Test
    void aFlippedBitInABodyCostsOnlyItsBlock() throws Exception {
        fill(true);
        Path file = Served.files(data).get(0);
        flip(file, Files.readString(file, ISO_8859_1).indexOf("amqp 100000050 ") + 100, 3);

        assertThat(drain(data)).contains("a queued message is lost", file.toString());
        assertThat(audit.check()).contains("amqp 100000050 of forgotten").hasSizeLessThan(10);
    }

    @Test
    void aFileCutShortIsRefusedAndCanBeSalvaged() throws Exception {
        fill(true);
        Path newest = Served.files(data).get(Served.files(data).size() - 1);
        try (RandomAccessFile file = new RandomAccessFile(newest.toFile(), "rw")) {
            file.setLength(file.length() - 20); // into the last checkpoint
        }

        assertThat(drain(data)).startsWith("turnout: ").contains(newest.toString(), "turnout journal salvage");
        assertThat(drain(salvage())).doesNotContain("SEVERE");
        assertThat(audit.check()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void flippedBitsAnywhere(long seed) throws Exception {
        SplittableRandom random = new SplittableRandom(seed);
        fill(true);
        List<Path> files;
        try (Stream<Path> all = Files.walk(data)) {
            files = all.filter(
                            file -> Files.isRegularFile(file) && file.toFile().length() > 0)
                    .sorted()
                    .toList();
        }
        for (int flips = 0; flips < 8; flips++) {
            Path file = files.get(random.nextInt(files.size()));
            long size = Files.size(file);
            // Headers and records lie at the ends.
            long near = random.nextLong(Math.min(size, 1L << random.nextInt(8, 22)));
            flip(file, random.nextBoolean() ? near : size - 1 - near, random.nextInt(8));
        }

        String log = drain(data);
        if (log.startsWith("turnout: ")) {
            assertThat(log).hasLineCount(1).contains("turnout journal salvage");
            log = drain(salvage());
        }
        assertThat(audit.check().isEmpty() || log.contains("a queued message is lost"))
                .as(log)
                .isTrue();
    }

    private void fill(boolean stopCleanly) throws Exception {
        data = scratch.resolve("data");
        try (Served server = Served.start(data, "journal.retain-size = '16 MiB'")) {
            try (Load load = new Load(server, audit)) {
                load.awaitConfirms(400);
            }
            assertThat(stopCleanly ? server.stop() : server.kill()).isEmpty();
        }
    }

    /** Returns the server's log, or its refusal to start. */
    private String drain(Path directory) throws Exception {
        try (Served server = Served.start(directory, "")) {
            try {
                server.port("amqp");
            } catch (IllegalStateException ended) {
                return server.program().result().stderr();
            }
            audit.drain(server);
            return server.stop();
        }
    }

    private Path salvage() {
        Path saved = scratch.resolve("saved");
        assertThat(turnout("journal", "salvage", data, saved).exitCode()).isZero();
        return saved;
    }

    private static Program.Result turnout(Object... arguments) {
        return Served.turnout(List.of(), List.of(), arguments).result();
    }

    /** Follows the excerpts' lengths, since an excerpt may itself end in zeros. */
    private static int endOfExcerpts(Path file) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        int end = 0;
        while (end < bytes.limit() && bytes.getInt(end) > 0) {
            end += (Integer.BYTES + (bytes.getInt(end) & 0x3FFF_FFFF) + 3) & ~3;
        }
        return end;
    }

    private static void flip(Path path, long offset, int bit) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.seek(offset);
            int flipped = file.read() ^ (1 << bit);
            file.seek(offset);
            file.write(flipped);
        }
    }
}
