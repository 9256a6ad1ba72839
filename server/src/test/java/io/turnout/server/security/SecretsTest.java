package io.turnout.server.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.turnout.broker.PasswordHash;
import io.turnout.server.Endpoint;
import io.turnout.server.TurnoutServer;
import io.turnout.server.config.ConfigException;
import io.turnout.server.config.ConfigFile;
import io.turnout.server.security.Clients.Stomp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    private static final String SECRET = "hunter2";

    @TempDir
    Path directory;

    @Test
    void loginsLeaveNoSecretInAnAnswerTheLogOrTheJournal() throws Exception {
        String hash = PasswordHash.of(SECRET).encoded();
        Path config = write("""
                data = "journal"
                amqp.listen = "0"
                stomp.listen = "0"
                user = [{ name = "ann", password-hash = "%s" }]
                """.formatted(hash));
        try (Logs logs = new Logs();
                TurnoutServer server = TurnoutServer.start(ConfigFile.read(config))) {
            int amqp = server.address(Endpoint.AMQP).getPort();
            int stomp = server.address(Endpoint.STOMP).getPort();
            try (Connection connection = Clients.amqp(amqp, "ann", SECRET).newConnection()) {
                Channel channel = connection.createChannel();
                channel.queueDeclare("recorded-queue", true, false, false, null);
                channel.basicPublish("amq.topic", "recorded.key", null, new byte[1]);
            }
            assertThatThrownBy(Clients.amqp(amqp, SECRET, "ann")::newConnection).hasMessageNotContaining(SECRET);
            for (List<String> login : List.of(
                    List.of("ann", SECRET),
                    List.of(SECRET, "ann"),
                    List.of("ann", SECRET + "!"),
                    List.of("ann", "\n" + SECRET))) {
                try (Stomp client = Stomp.logIn(stomp, login.get(0), login.get(1))) {
                    assertThat(client.read()).isNotEmpty().doesNotContain(SECRET);
                }
            }
            assertThat(logs.text()).contains("refused a login").doesNotContain(SECRET, hash);
        }
        assertThat(journalled()).contains("recorded-queue", "recorded.key").doesNotContain(SECRET, hash);
    }

    /** The frames are gridappsd-python's, which then logs in with its password if it got no token. */
    @Test
    void aGridAppsDTokenRequestIsRefusedWhereThereAreNoTokens() throws Exception {
        String request = Base64.getEncoder().encodeToString(("ann:" + SECRET).getBytes(ISO_8859_1));
        try (Logs logs = new Logs();
                TurnoutServer server = serveAnn();
                Stomp listener = listenToAll(server);
                Stomp client = logInAnn(server)) {
            client.send("SUBSCRIBE\ndestination:/queue/temp.token_resp.ann\nid:123\n\n")
                    .send("SEND\ndestination:/topic/pnnl.goss.token.topic\nreply-to:temp.token_resp.ann\nreceipt:r\n\n"
                            + request);

            assertThat(client.read())
                    .startsWith("ERROR")
                    .contains("gridappsd = true")
                    .doesNotContain(request);
            assertThat(listener.send("SEND\ndestination:/topic/recorded.key\n\n")
                            .read())
                    .contains("recorded.key");
            assertThat(logs.text()).doesNotContain(request);
        }
        assertThat(journalled()).contains("recorded.key").doesNotContain(request);
    }

    @Test
    void aLoginThatIsRepeatedOnASendGoesNoFurther() throws Exception {
        try (TurnoutServer server = serveAnn();
                Stomp client = listenToAll(server)) {
            client.send("SEND\ndestination:/topic/recorded.key\nlogin:ann\npasscode:" + SECRET + "\n\n")
                    .send("SEND\ndestination:/topic/audit\nlogin:failed\n\n");

            assertThat(client.read()).contains("recorded.key").doesNotContain("login", SECRET);
            assertThat(client.read()).contains("login:failed");
        }
        assertThat(journalled()).contains("recorded.key").doesNotContain(SECRET);
    }

    @Test
    void aClientsTextCannotStartALineOfTheLog() throws Exception {
        try (Logs logs = new Logs();
                TurnoutServer server = Clients.serve(directory, "")) {
            var factory = Clients.amqp(server.address(Endpoint.AMQP).getPort(), "guest", "guest");
            factory.setVirtualHost("x\nSEVERE: forged\u001b[2K");
            assertThatThrownBy(factory::newConnection).isInstanceOf(IOException.class);
            assertThat(logs.text()).contains("x?SEVERE: forged?[2K");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "user = [{ name = 'a', password = hunter2 }]",
                "user = [{ name = 'a', password = 'a'hunter2' }]",
                "user = [{ name = 'a', password = \"hunter2 }]",
                "user = [{ name = 'a', password = ['hunter2'] }]",
                "user = [{ name = 'a', pasword = 'hunter2' }]",
                "user = [{ name = 'a', password-hash = 'hunter2' }]",
                "user = [{ name = 'a', password-hash = 'hunter2!' }]",
                "tls = { certificate = '-----BEGIN hunter2', key = 'k' }",
                "bridge = [{ name = 'b', address = 'amqp://a:hunter2@no host/', outbound = ['#'] }]",
                "bridge = [{ name = 'b', address = 'nonsense://a:hunter2@127.0.0.1/', outbound = ['#'] }]",
                "bridge = [{ name = 'b', address = 'a:hunter2@127.0.0.1', outbound = ['#'] }]"
            })
    void aFaultInTheConfigQuotesNoSecret(String line) {
        assertThatThrownBy(() -> ConfigFile.read(write(line + "\n")))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("line 1")
                .hasMessageNotContaining("hunter");
    }

    private TurnoutServer serveAnn() throws IOException {
        return TurnoutServer.start(ConfigFile.read(write("""
                data = "journal"
                amqp.listen = "off"
                stomp.listen = "0"
                user = [{ name = "ann", password = "%s" }]
                """.formatted(SECRET))));
    }

    private static Stomp logInAnn(TurnoutServer server) throws IOException {
        Stomp client = Stomp.logIn(server.address(Endpoint.STOMP).getPort(), "ann", SECRET);
        assertThat(client.read()).startsWith("CONNECTED");
        return client;
    }

    private static Stomp listenToAll(TurnoutServer server) throws IOException {
        Stomp client = logInAnn(server).send("SUBSCRIBE\ndestination:/topic/#\nid:all\nreceipt:r\n\n");
        assertThat(client.read()).startsWith("RECEIPT");
        return client;
    }

    private Path write(String toml) throws IOException {
        return Files.writeString(directory.resolve("turnout.toml"), toml);
    }

    /** Returns the start of each file, since the rest is room that has been set aside. */
    private String journalled() throws IOException {
        StringBuilder all = new StringBuilder();
        try (Stream<Path> files = Files.walk(directory.resolve("journal"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                try (var in = Files.newInputStream(file)) {
                    all.append(new String(in.readNBytes(1 << 20), ISO_8859_1).replace("\0", ""));
                }
            }
        }
        return all.toString();
    }
}
