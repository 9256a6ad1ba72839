package io.turnout.server.durability;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Connection;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Takes from a loaded server what it needs to write, and gives it back. Publishers wait, and nothing is lost. */
@EnabledOnOs(OS.LINUX)
class DiskFaultTest {
    /** Root may write anywhere, unless it gives that up. */
    private static final Object[] BOUND_BY_PERMISSIONS =
            System.getProperty("user.name").equals("root")
                    ? new Object[] {"setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"}
                    : new Object[0];

    private final Audit audit = new Audit();
    private final Random random = new Random(Long.getLong("turnout.seed", 1));

    @TempDir
    Path directory;

    /** Something done to a running server. */
    private interface Act {
        void on(Served server) throws IOException;
    }

    @Test
    void aReadOnlyDirectoryIsRefusedInOneLine() throws IOException {
        Program.start("chmod", "a-w", directory).output();
        Path data = directory.resolve("data");
        try (Served server = Served.start(data, "", BOUND_BY_PERMISSIONS)) {
            Program.Result result = server.program().result();
            assertThat(result.exitCode()).isOne();
            assertThat(result.stderr())
                    .hasLineCount(1)
                    .contains(data.toString())
                    .containsIgnoringCase("denied");
        }
    }

    @Test
    void aDirectoryThatTurnsReadOnly() throws Exception {
        try (Served server = Served.start(directory, Served.SMALL_JOURNAL, BOUND_BY_PERMISSIONS)) {
            Path run = directory.resolve("run-00000001");
            String log = survives(
                    server,
                    List.of(any -> Program.start("chmod", "a-w", run).output()),
                    any -> Program.start("chmod", "u+w", run).output());
            assertThat(log)
                    .contains("cannot write to " + directory + ": Access Denied")
                    .doesNotContain("short of space");
        }
    }

    /** A limit on the size of files makes writes fail, as a quota or a disk that fills between two checks does. */
    @Test
    void writesThatFail() throws Exception {
        try (Served server = Served.start(directory, Served.SMALL_JOURNAL)) {
            String log = survives(server, List.of(limit("--fsize=300000:")), limit("--fsize=unlimited:"));
            assertThat(log).contains("File too large");
        }
    }

    /** With each number of handles to spare, another of the opens that start a file is the one to fail. */
    @Test
    void runningOutOfFileHandles() throws Exception {
        try (Served server = Served.start(directory, Served.SMALL_JOURNAL)) {
            List<Act> faults =
                    IntStream.range(0, 4).mapToObj(DiskFaultTest::leaveHandles).toList();
            assertThat(survives(server, faults, limit("--nofile=1024:"))).contains("Too many open files");
        }
    }

    @Test
    void aClientWaitsForAFileHandle() throws Exception {
        try (Served server = Served.start(directory, "")) {
            server.connect().close();
            limit("--nofile=3:").on(server);
            FutureTask<Connection> client = new FutureTask<>(server::connect);
            new Thread(client).start();
            assertThat(server.program().awaitLine("cannot accept"))
                    .containsIgnoringCase("amqp")
                    .endsWith("will keep trying: Too many open files");
            limit("--nofile=1024:").on(server);
            client.get().close();
            assertThat(server.stop()).hasLineCount(1);
        }
    }

    @Test
    void fileHandlesThatComeAndGo() throws Exception {
        try (Served server = Served.start(directory, Served.SMALL_JOURNAL)) {
            List<Act> faults = flickering(() -> leaveHandles(random.nextInt(6)), leaveHandles(0));
            assertThat(survives(server, faults, limit("--nofile=1024:")))
                    .contains("Too many open files")
                    .doesNotContain("un-acquirable"); // which Chronicle says of a file after waiting ten seconds for it
        }
    }

    @Test
    void aLimitOnSizeThatComesAndGoes() throws Exception {
        try (Served server = Served.start(directory, Served.SMALL_JOURNAL)) {
            List<Act> faults =
                    flickering(() -> limit("--fsize=" + (4096 << random.nextInt(14)) + ":"), limit("--fsize=4096:"));
            assertThat(survives(server, faults, limit("--fsize=unlimited:")))
                    .doesNotContain(directory + ": Failed to acquireByteStore");
        }
    }

    @Test
    void permissionsThatComeAndGo() throws Exception {
        try (Served server = Served.start(directory, Served.SMALL_JOURNAL, BOUND_BY_PERMISSIONS)) {
            List<Act> faults = flickering(() -> chmodAll(random.nextBoolean() ? "u+w" : "u-w"), chmodAll("u-w"));
            assertThat(survives(server, faults, chmodAll("u+w"))).containsIgnoringCase("denied");
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "turnout.long", matches = "true", disabledReason = "mounts a volume")
    void aVolumeThatFills() throws Exception {
        try (Volume volume = Volume.mount(directory, 96).orElseThrow();
                Served server =
                        Served.start(directory.resolve("data"), Served.SMALL_JOURNAL, volume.launcher(), List.of())) {
            Path filler = volume.fromOutside().resolve("filler");
            Act fill = any -> Program.start("dd", "if=/dev/zero", "of=" + filler, "bs=1M", "count=100")
                    .result();
            assertThat(survives(server, List.of(fill, fill, fill), any -> Files.delete(filler)))
                    .contains("is short of space", "takes writes again");
        }
    }

    private String survives(Served server, List<Act> faults, Act mend) throws Exception {
        try (Load load = new Load(server, audit)) {
            Bystander bystander = new Bystander(server.connect());
            load.awaitConfirms(1000);
            for (Act fault : faults) {
                // A limit on handles misses if it was set while the server had some open for a moment.
                int tries = 0;
                do {
                    assertThat(++tries).as("tries to block publishers").isLessThanOrEqualTo(60);
                    fault.on(server);
                } while (!bystander.publishUntilBlocked());
                mend.on(server);
                load.awaitConfirms(300);
                bystander.awaitUnblocked();
            }
        } catch (Exception e) {
            throw new AssertionError(server.kill(), e);
        }
        audit.drain(server);
        String log = server.stop();
        assertThat(log).doesNotContain("SEVERE");
        assertThat(audit.check()).isEmpty();
        return log;
    }

    /** Faults that keep changing before they settle, so that the tries after a failure fail too, each at another step. */
    private static List<Act> flickering(Supplier<Act> next, Act last) {
        return Collections.nCopies(Boolean.getBoolean("turnout.long") ? 15 : 3, server -> {
            for (int change = 0; change < 100; change++) {
                next.get().on(server);
            }
            last.on(server);
        });
    }

    /** Goes on past a file that is deleted meanwhile. */
    private Act chmodAll(String mode) {
        return any -> Program.start("chmod", "-R", mode, directory).result();
    }

    private static Act limit(String option) {
        return server -> Program.start("prlimit", "--pid", server.pid(), option).output();
    }

    private static Act leaveHandles(int spare) {
        return server -> {
            Set<String> open =
                    Set.of(Path.of("/proc/" + server.pid() + "/fd").toFile().list());
            int firstRefused = IntStream.range(0, 1024)
                    .filter(handle -> !open.contains(String.valueOf(handle)))
                    .toArray()[spare];
            limit("--nofile=" + firstRefused + ":").on(server);
        };
    }
}
