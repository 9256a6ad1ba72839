package io.turnout.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import io.turnout.server.api.Api;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeTest {
    @TempDir
    Path directory;

    @Test
    void recordsUntilSigtermAndThenExitsCleanly() {
        try (Program server = Run.asProcess("serve", "--http=off", "--data", directory, "--amqp=0", "--stomp=off")) {
            String ready = server.awaitLine("ready");
            assertThat(ready)
                    .startsWith("ready amqp=127.0.0.1:")
                    .contains("up to 8 GiB")
                    .doesNotContain("stomp");
            Run.of("send", "127.0.0.1", port(ready), "amq.topic", "kept", "body")
                    .output();
            server.process().toHandle().destroy();
            assertThat(server.result()).isEqualTo(new Program.Result(0, ready + "\n", ""));
        }
        assertThat(Run.of("replay", directory).keys()).containsExactly("kept");
        assertThat(Run.of("journal", "info", directory).output()).contains("closed cleanly");
    }

    @Test
    void theConfigSetsUsersAndHistoryAndOptionsOverrideIt() throws IOException {
        Path config = Files.writeString(directory.resolve("turnout.toml"), """
                data = "journal"
                virtual-hosts = ["shop"]
                amqp.listen = "off"
                stomp = { listen = "off", websocket = "0" }
                journal = { retain-size = "2GiB", retain-age = "48h", record = ["order.#"] }
                limits.body-size = "4 B"

                [[user]]
                name = "till"
                password = "s3cret"
                virtual-hosts = ["shop"]
                write = '^amq\\.topic$'
                """);
        try (Run server = Run.of("serve", "--http=off", "--config", config, "--amqp=127.0.0.1:0")
                .awaitPrinted("history)")) {
            assertThat(server.stdout())
                    .contains(" stomp-ws=127.0.0.1:", directory.resolve("journal") + " keeps up to 2 GiB and 2d");
            String port = port(server.stdout());
            sendAsTill(port, "shop", "amq.topic", "order.1", "body").output();
            sendAsTill(port, "shop", "amq.topic", "chatter", "body").output();
            assertThat(sendAsTill(port, "shop", "amq.topic", "order.2", "large").exitsWith(1))
                    .contains("406");
            assertThat(sendAsTill(port, "shop", "amq.direct", "order.3", "body").exitsWith(1))
                    .contains("403");
            assertThat(sendAsTill(port, "/", "amq.topic", "order.4", "body").exitsWith(1))
                    .contains("530");
            assertThat(Run.of("send", "127.0.0.1", port, "amq.topic", "k", "b").exitsWith(1))
                    .contains("ACCESS_REFUSED");
        }
        assertThat(Run.of("replay", directory.resolve("journal")).keys()).containsExactly("order.1");
    }

    @Test
    void theGridAppsDExampleKeepsCredentialsOutOfTheJournal() {
        try (Run server = Run.of(
                "serve",
                "--http=off",
                "--config=../examples/gridappsd/turnout.toml",
                "--data",
                directory,
                "--amqp=0",
                "--stomp=0",
                "--stomp-ws=0")) {
            String port = port(server.awaitPrinted("history)").stdout());
            for (String key : List.of("pnnl.goss.token.topic", "goss.gridappsd.platform.log")) {
                Run.of("send", "127.0.0.1", port, "amq.topic", key, "body", "--user=system", "--password=manager")
                        .output();
            }
        }
        assertThat(Run.of("replay", directory).keys()).containsExactly("goss.gridappsd.platform.log");
        assertThat(directory.resolve("gridappsd.key")).exists();
    }

    @Test
    void optionsAloneGiveTls() throws Exception {
        X509Bundle own = new CertificateBuilder()
                .subject("CN=server")
                .addSanIpAddress("127.0.0.1")
                .setIsCertificateAuthority(true)
                .buildSelfSigned();
        Path certificate = Files.writeString(directory.resolve("server.pem"), own.getCertificatePEM());
        Path key = Files.writeString(directory.resolve("server.key"), own.getPrivateKeyPEM());
        try (Run server = Run.of(
                "serve",
                "--memory",
                "--http=off",
                "--amqp=off",
                "--stomp=off",
                "--amqps=0",
                "--tls-cert",
                certificate,
                "--tls-key",
                key)) {
            String port = port(server.awaitPrinted(")").stdout().replace("amqps=", "amqp="));
            Run.of("send", "127.0.0.1", port, "amq.topic", "k", "b", "--ca-cert", certificate)
                    .output();
            assertThat(Run.of("send", "127.0.0.1", port, "amq.topic", "k", "b", "--tls")
                            .exitsWith(1))
                    .hasLineCount(1);
        }
    }

    @Test
    void aPortInUseIsOnePlainLine() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(Run.of("serve", "--http=off", "--memory", "--amqp=0", "--stomp=" + taken.getLocalPort())
                            .exitsWith(1))
                    .hasLineCount(1)
                    .contains(":" + taken.getLocalPort(), "in use");
        }
    }

    @Test
    void theConfigMovesHttpAndNamesDefinitions() throws IOException {
        Files.writeString(directory.resolve("definitions.json"), "{\"vhosts\": [{\"name\": \"shop\"}]}");
        Path config = Files.writeString(directory.resolve("turnout.toml"), """
                definitions = "definitions.json"
                http = { listen = "0", allowed-hosts = ["mq.example"] }
                """);
        try (Run server = Run.of("serve", "--config", config, "--memory", "--amqp=off", "--stomp=off")) {
            String port = server.awaitPrinted("kept)").stdout().strip().replaceAll(".*http=127.0.0.1:(\\d+).*", "$1");

            assertThat(Api.guest(Integer.parseInt(port)).status("vhosts/shop")).isEqualTo(200);
            assertThat(Run.of("serve", "--memory", "--amqp=0", "--stomp=off", "--http", port)
                            .exitsWith(1))
                    .hasLineCount(1)
                    .contains("http on 127.0.0.1:" + port, "in use");
        }
    }

    @Test
    void aDirectoryThatCannotBeUsedIsOnePlainLine() throws IOException {
        Path file = Files.createFile(directory.resolve("file"));
        assertThat(Run.of("serve", "--http=off", "--data", file, "--amqp=0", "--stomp=0")
                        .exitsWith(1))
                .hasLineCount(1)
                .contains(file.toString());
    }

    @Test
    void aDirectoryGivenAsTheConfigIsNamed() {
        assertThat(Run.of("serve", "--config", directory).exitsWith(1))
                .isEqualToIgnoringNewLines("turnout: " + directory + ": a directory, not a TOML file");
    }

    private static Run sendAsTill(String port, String virtualHost, String exchange, String key, String body) {
        return Run.of(
                "send",
                "127.0.0.1",
                port,
                exchange,
                key,
                body,
                "--user=till",
                "--password=s3cret",
                "--vhost",
                virtualHost);
    }

    private static String port(String ready) {
        return ready.strip().replaceAll(".*amqp=[\\d.]+:(\\d+).*", "$1");
    }
}
