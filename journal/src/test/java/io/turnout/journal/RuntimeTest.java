package io.turnout.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Engine;
import io.turnout.testsupport.NewJdk;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the journal needs of its JVM and system, each tried in a JVM of its own. */
class RuntimeTest {
    private static final int EVENTS = 30;
    private static final Pattern WRITE = Pattern.compile("pwrite64\\(\\d+<(.*?)>, \"(.*)\", \\d+, (\\d+)\\)");

    @TempDir
    Path scratch;

    public static void main(String[] arguments) throws InterruptedException {
        Path directory = Path.of(arguments[1]);
        try (Engine engine = Engine.start();
                JournalReader journal = arguments[0].equals("read")
                        ? JournalReader.open(directory)
                        : Journal.builder(directory).fileBytes(Samples.MIB).attach(engine)) {
            for (int event = 0; event < EVENTS && journal instanceof Journal writer; event++) {
                writer.awaitSynced(Samples.publish(engine, 1, event == 20 ? 1_200_000 : 100));
            }
            journal.replay().run(event -> {});
            System.out.println("planted: " + System.getProperty("planted"));
        } catch (JournalException e) {
            System.out.println(e.getMessage());
        }
    }

    @ParameterizedTest
    @CsvSource({"write, .", "write, ..", "read, ."})
    void aSystemPropertiesFileIsNeverRead(String use, String place) throws IOException {
        Path workingDirectory = Files.createDirectory(scratch.resolve("work"));
        Files.writeString(workingDirectory.resolve(place).resolve("system.properties"), "planted=yes\n");
        Samples.record(scratch.resolve("data"), 1, 1);
        ProcessBuilder command = new ProcessBuilder(java(use, scratch.resolve("data")));
        assertThat(Program.start(command.directory(workingDirectory.toFile())).output())
                .contains("planted: null");
    }

    @Test
    @Tag("interop")
    void aJvmThatDeniesUnsafeGetsOneLineThatNamesTheFlag() {
        Samples.record(scratch, 1, 1);
        for (String use : List.of("write", "read")) {
            Object[] command = Stream.concat(
                            Stream.of("--sun-misc-unsafe-memory-access=deny"),
                            Stream.of(Samples.command(RuntimeTest.class, use, scratch)))
                    .toArray();
            Program.Result result = NewJdk.java(command).result();
            assertThat(result.stdout() + result.stderr())
                    .isEqualTo("the journal needs this JVM flag: --sun-misc-unsafe-memory-access=allow\n");
        }
    }

    /** Where a file's sync leaves out mapped pages, a power failure keeps only what was written by system calls. */
    @Test
    @Tag("interop")
    void theFilesAreWholeWithoutWhatWentThroughAMapping() throws IOException {
        Path data = scratch.toRealPath().resolve("data");
        Path trace = Files.createDirectory(scratch.resolve("trace"));
        List<String> command = new ArrayList<>(List.of("strace", "-ff", "--seccomp-bpf", "-ttt", "-y", "-xx"));
        command.addAll(List.of("-s", "600000", "-e", "trace=pwrite64", "-o", trace + "/thread"));
        command.addAll(java("write", data));
        Program.start(command.toArray()).output();

        for (Path file : Samples.files(data, ".cq4")) {
            Files.write(file, new byte[0]);
        }
        List<String> calls = new ArrayList<>();
        for (Path thread : Samples.files(trace, "")) {
            calls.addAll(Files.isRegularFile(thread) ? Files.readAllLines(thread) : List.of());
        }
        for (String call : calls.stream().sorted().toList()) {
            Matcher write = WRITE.matcher(call);
            String path = write.find() ? new String(bytes(write.group(1)), StandardCharsets.UTF_8) : "";
            if (path.startsWith(data.toString()) && path.endsWith(".cq4")) {
                try (RandomAccessFile file = new RandomAccessFile(path, "rw")) {
                    file.seek(Long.parseLong(write.group(3)));
                    file.write(bytes(write.group(2)));
                }
            }
        }
        try (JournalReader reader = JournalReader.open(data)) {
            assertThat(reader.verify(Progress.NONE).damage()).isEmpty();
            assertThat(Samples.sequences(reader.replay())).isEqualTo(Samples.range(0, EVENTS - 1));
        }
    }

    private static byte[] bytes(String escaped) {
        return HexFormat.of().withPrefix("\\x").parseHex(escaped);
    }

    private static List<String> java(Object... arguments) {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        return Stream.concat(
                        Stream.of(java, "-cp", System.getProperty("java.class.path")),
                        Stream.of(Samples.command(RuntimeTest.class, arguments)))
                .map(Object::toString)
                .toList();
    }
}
