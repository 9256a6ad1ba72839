package io.turnout.server.durability;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.MessageProperties;
import io.turnout.broker.PasswordHash;
import io.turnout.broker.User;
import io.turnout.management.accounts.Roster;
import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.server.api.Api;
import io.turnout.server.api.Servers;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The users in the journal, under kills, power failures, retention, a full disk and damage. */
@EnabledOnOs(OS.LINUX)
class StoredUsersTest {
    private static final String BOSS_HASH = PasswordHash.of("boss").encoded();
    private static final String FILE = """
            {"turnout_accounts_format": 1, "guest_deleted": true,
             "users": [{"name": "boss", "password_hash": "%s", "tags": ["administrator"]},
                       {"name": "ann", "password": "ann", "tags": ["management"]},
                       {"name": "bob", "password": "bob", "tags": ["management"]}],
             "vhosts": [{"name": "shop"}],
             "permissions": [{"user": "boss", "vhost": "*", "configure": ".*", "write": ".*", "read": ".*"}]}
            """.formatted(BOSS_HASH);

    @TempDir
    Path scratch;

    @Test
    void aKillAtAnyStepOfTakingAFileLosesNothingAndUndoesNothing() throws Exception {
        SplittableRandom random = new SplittableRandom(1);
        boolean trapped = true;
        int step = 0;
        while (trapped) {
            Path disk = Files.createDirectory(scratch.resolve("disk" + ++step));
            SyncedCopy synced = new SyncedCopy(Files.createDirectory(scratch.resolve("synced" + step)));
            Path data = withFile(disk.resolve("data"));
            for (Path path : List.of(data.resolve("accounts.json"), data, disk)) {
                synced.around(path, () -> {});
            }
            try (Served server =
                    serve(data, Served.SMALL_JOURNAL, List.of(), Probe.flags(scratch, synced, Phase.ACCOUNTS, step))) {
                trapped = server.program().awaitLine("ready").equals(Probe.TRAPPED);
                boolean changed = !trapped;
                if (changed) {
                    boss(server).call("DELETE", "users/bob", "");
                    boss(server).call("PUT", "users/ann", "{'password':'new','tags':'management'}");
                }
                server.kill();
                assertUsers(data, changed);
                PowerFailure.strike(disk, synced, random, step % 2 * 0.5);
                assertUsers(data, changed);
                try (TurnoutServer again = Servers.start(new ServerSettings().data(data))) {
                    assertThat(Api.guest(again.address(Endpoint.HTTP).getPort()).status("whoami"))
                            .isEqualTo(401);
                }
                assertThat(data.resolve("accounts.json")).doesNotExist();
                assertUsers(data, changed);
            }
        }
        assertThat(step).isGreaterThan(4);
    }

    @Test
    void theyOutlastRetentionAndAKillAndStayPrivate() throws Exception {
        Path data = withFile(scratch.resolve("data"));
        Files.setPosixFilePermissions(data, PosixFilePermissions.fromString("rwxr-xr-x"));
        try (Served server = serve(data, Served.SMALL_JOURNAL, List.of(), List.of())) {
            boss(server).call("DELETE", "users/bob", "");
            Servers.stored(data).change(roster -> roster.put(ann(roster).withPassword(PasswordHash.of("new"))));
            Path first = Served.files(data).get(0);
            publish(server, 100, 200_000);
            Served.await(() -> Files.notExists(first));
            server.kill();
        }
        assertUsers(data, true);
        assertThat(holding(data, BOSS_HASH)).isNotEmpty().allSatisfy(file -> {
            assertThat(file).hasExtension("cq4");
            assertThat(Stream.of(file, file.getParent()).map(StoredUsersTest::mode))
                    .anyMatch(mode -> mode.endsWith("------"));
        });
        assertThat(turnout("replay", data, "--pattern", "#").stdout())
                .isNotEmpty()
                .doesNotContain(BOSS_HASH, "boss");
    }

    /** A limit on the size of files stops the journal's writes, as a quota does. */
    @Test
    void aRevocationTakesEffectWhileTheJournalCannotBeWritten() throws Exception {
        Path data = withFile(scratch.resolve("data"));
        try (Served server = serve(data, "", List.of(), List.of())) {
            boss(server).call("PUT", "vhosts/more", "");
            publish(server, 1, 200_000);
            Program.start("prlimit", "--pid", server.pid(), "--fsize=100000:").output();
            revokeUnsaved(server, data);
            Program.start("prlimit", "--pid", server.pid(), "--fsize=unlimited:")
                    .output();
            assertSavedAfterAll(server, data);
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "turnout.long", matches = "true", disabledReason = "mounts a volume")
    void aRevocationTakesEffectOnAVolumeThatIsFull() throws Exception {
        String mount = "mount -t tmpfs -o size=96m tmpfs \"$0\" && exec \"$@\"";
        Path volume = Files.createDirectory(scratch.resolve("volume"));
        List<?> launcher = List.of("unshare", "--map-root-user", "--mount", "sh", "-c", mount, volume);
        try (Served server = serve(volume.resolve("data"), Served.SMALL_JOURNAL, launcher, List.of())) {
            server.port("http");
            Path data = withFile(Path.of("/proc/" + server.pid() + "/root" + volume, "data"));
            Served.await(() -> Files.notExists(data.resolve("accounts.json")));
            Path filler = data.resolveSibling("filler");
            Program.start("dd", "if=/dev/zero", "of=" + filler, "bs=1M", "count=100")
                    .result();
            for (int i = 0;
                    boss(server)
                                    .send("PUT", "vhosts/pad", "{'description':'" + i + "x".repeat(8000) + "'}")
                                    .statusCode()
                            < 300;
                    i++) {
                assertThat(i)
                        .as("changes that use up what the journal had claimed")
                        .isLessThan(5000);
            }
            revokeUnsaved(server, data);
            Files.delete(filler);
            assertSavedAfterAll(server, data);
        }
    }

    @Test
    void damageToARevocationIsRefusedUntilTheUsersAreReplaced() throws Exception {
        Path data = withFile(scratch.resolve("data"));
        try (Served server = serve(data, "", List.of(), List.of())) {
            boss(server).call("PUT", "vhosts/more", "");
            boss(server).call("PUT", "users/ann", "{'tags':'revoked'}");
            publish(server, 10, 100);
            server.kill();
        }
        for (Path file : holding(data, "revoked")) {
            try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
                bytes.seek(Files.readString(file, ISO_8859_1).indexOf("revoked"));
                bytes.write('R');
            }
        }
        Path copy = scratch.resolve("copy");
        assertThat(turnout("serve", "--data", data, "--amqp=0", "--stomp=off", "--http=off")
                        .stderr())
                .contains("salvage");
        Program.Result salvage = turnout("journal", "salvage", data, copy);
        assertThat(salvage.exitCode()).isOne();
        assertThat(salvage.stderr()).contains("the stored users cannot be trusted");
        assertThatThrownBy(() -> Servers.start(new ServerSettings().data(copy)).close())
                .hasMessageContaining("accounts.json");

        Files.writeString(copy.resolve("accounts.json"), "{\"turnout_accounts_format\":1}");
        Servers.stored(copy).change(roster -> roster.put(User.of("eve", "eve")));
        Servers.start(new ServerSettings().data(copy)).close();
        assertThat(copy.resolve("accounts.json")).doesNotExist();
        assertThat(Servers.stored(copy).readExisting().users()).map(User::name).containsExactly("eve");
    }

    private static void revokeUnsaved(Served server, Path data) {
        int port = server.port("http");
        HttpResponse<String> answer = boss(server).send("DELETE", "users/bob", "");
        assertThat(answer.statusCode()).isEqualTo(503);
        assertThat(answer.body()).contains("in force but not saved");
        assertThat(new Api(port, "bob", "bob").status("whoami")).isEqualTo(401);

        assertThatThrownBy(() -> Servers.stored(data)
                        .change(roster -> roster.put(ann(roster).withPassword(PasswordHash.of("new")))))
                .hasMessageContaining("in force but not saved");
        assertThat(new Api(port, "ann", "ann").status("whoami")).isEqualTo(401);
        assertThat(new Api(port, "bob", "bob").status("whoami")).isEqualTo(401);
    }

    private static void assertSavedAfterAll(Served server, Path data) throws IOException {
        Served.await(() -> ann(Servers.stored(data).readExisting()).password().matches("new"));
        assertUsers(data, true);
        assertThat(server.stop()).doesNotContain("not be saved");
    }

    /** The change deletes bob, and gives ann a new password. */
    private static void assertUsers(Path data, boolean changed) throws IOException {
        Roster roster = Servers.stored(data).readExisting();
        assertThat(roster.users())
                .map(User::name)
                .isEqualTo(changed ? List.of("ann", "boss") : List.of("ann", "bob", "boss"));
        assertThat(ann(roster).password().matches(changed ? "new" : "ann")).isTrue();
        assertThat(roster.virtualHosts()).contains("shop");
    }

    private static User ann(Roster roster) {
        return roster.find("ann").orElseThrow();
    }

    private static Path withFile(Path data) throws IOException {
        Files.writeString(Files.createDirectories(data).resolve("accounts.json"), FILE);
        return data;
    }

    private Served serve(Path data, String config, List<?> launcher, List<String> flags) throws IOException {
        Path file = Files.writeString(scratch.resolve("turnout.toml"), config);
        return new Served(Served.turnout(
                launcher, flags, "serve", "--config", file, "--data", data, "--amqp=0", "--stomp=off", "--http=0"));
    }

    private static Program.Result turnout(Object... arguments) {
        return Served.turnout(List.of(), List.of(), arguments).result();
    }

    private static Api boss(Served server) {
        return new Api(server.port("http"), "boss", "boss");
    }

    private static void publish(Served server, int count, int bytes) throws Exception {
        try (Connection connection = Servers.connect(server.port("amqp"), "boss", "boss", "/")) {
            Channel channel = connection.createChannel();
            channel.confirmSelect();
            for (int i = 0; i < count; i++) {
                channel.basicPublish(
                        "amq.topic",
                        "k",
                        MessageProperties.PERSISTENT_BASIC,
                        "x".repeat(bytes).getBytes(ISO_8859_1));
            }
            channel.waitForConfirmsOrDie();
        }
    }

    private static List<Path> holding(Path data, String text) throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> all = Files.walk(data)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                if (Files.readString(file, ISO_8859_1).contains(text)) {
                    found.add(file);
                }
            }
        }
        return found;
    }

    private static String mode(Path path) {
        return Program.start("stat", "--format=%A", path).output().strip();
    }
}
