package io.turnout.integrations.gridappsd.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.Permissions;
import io.turnout.broker.User;
import io.turnout.broker.Users;
import io.turnout.engine.Engine;
import io.turnout.journal.Journal;
import io.turnout.testsupport.Program;
import io.turnout.transport.common.WireServer;
import io.turnout.transport.stomp.Stomp;
import java.io.ByteArrayOutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An application on python3-stomp talks to the example service, as it would through gridappsd-python. */
@Tag("interop")
class ConversationTest {
    private static final Logger LOG = Logger.getLogger("io.turnout");

    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final StreamHandler logHandler = new StreamHandler(log, new SimpleFormatter());
    private final Engine engine = Engine.start();
    private WireServer server;

    @TempDir
    Path directory;

    @BeforeEach
    void start() {
        logHandler.setLevel(Level.ALL);
        LOG.setLevel(Level.ALL);
        LOG.addHandler(logHandler);
        Users users = Users.of(
                User.of("system", "manager"), User.of("app_user", "1234App").with("/", Permissions.ALL.withReplay()));
        TokenService tokens = new TokenService(users);
        server = WireServer.builder(engine)
                .journal(Journal.attach(engine, directory.resolve("journal")))
                .users(users)
                .loginHook(tokens)
                .messageHook(tokens)
                .listen(Stomp.protocol(), new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .start();
    }

    @AfterEach
    void stop() {
        server.close();
        engine.close();
        LOG.removeHandler(logHandler);
        LOG.setLevel(null);
    }

    @Test
    void anApplicationQueriesSimulatesAndReplays() {
        try (Program service = Program.start("/usr/bin/python3", "../../examples/gridappsd/service.py", port())) {
            service.awaitLine("ready");
            List<String> overheard = new CopyOnWriteArrayList<>();
            engine.subscribe("#", event -> overheard.add(event.properties() + " " + event.body()));
            List<String> secrets = run("conversation");
            assertThat(service.awaitLine("asks for")).isEqualTo("app_user asks for QUERY_MODEL_NAMES");

            stop();
            assertThat(overheard.toString()).contains("GOSS_SUBJECT=app_user").doesNotContain(secrets);
            assertThat(journalHolds("QUERY_MODEL_NAMES")).isTrue();
            assertThat(secrets).noneMatch(this::journalHolds);
        }
    }

    @Test
    void badCredentialsAndTokensAreRefused() {
        assertThat(run("refusals")).hasSize(3);
    }

    @Test
    void aLoginLeavesNoQueueBehind() {
        assertThat(run("tidiness")).hasSize(3);
    }

    /** Runs a scenario, and returns the secrets that it used, none of which the log may hold. */
    private List<String> run(String scenario) {
        Program.Result result =
                Program.python(getClass(), "application.py", port(), scenario).result();
        assertThat(result.exitCode()).as(result.stderr()).isZero();
        List<String> secrets = new ArrayList<>(
                result.stdout().lines().map(token -> token.substring(0, 16)).toList());
        assertThat(secrets).isNotEmpty();
        secrets.add("1234App");
        secrets.add(Base64.getEncoder().encodeToString("app_user:1234App".getBytes(UTF_8)));
        logHandler.flush();
        assertThat(log.toString(UTF_8)).doesNotContain(secrets);
        return secrets;
    }

    private boolean journalHolds(String text) {
        return Program.start("grep", "-rqF", "--", text, directory).result().exitCode() == 0;
    }

    private int port() {
        return server.address("stomp").getPort();
    }
}
