package io.turnout.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.testsupport.Ports;
import io.turnout.testsupport.Program;
import io.turnout.testsupport.RabbitMqNode;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("interop")
class BrokerCommandsOnRabbitMqTest extends BrokerCommandsContract {
    private static final int TLS_PORT = Ports.free(1)[0];

    private static RabbitMqNode rabbit;
    private static Path certificate;
    private static Path key;

    @BeforeAll
    static void start(@TempDir Path directory) {
        certificate = directory.resolve("cert.pem");
        key = directory.resolve("key.pem");
        Program.start(
                        "openssl",
                        "req",
                        "-x509",
                        "-newkey",
                        "rsa:2048",
                        "-nodes",
                        "-subj",
                        "/CN=test",
                        "-addext",
                        "subjectAltName=IP:127.0.0.1",
                        "-keyout",
                        key,
                        "-out",
                        certificate)
                .output();
        rabbit = RabbitMqNode.start(
                "listeners.ssl.1 = 127.0.0.1:" + TLS_PORT,
                "ssl_options.certfile = " + certificate,
                "ssl_options.keyfile = " + key);
    }

    @AfterAll
    static void stop() {
        rabbit.close();
    }

    @Override
    int port() {
        return rabbit.amqpPort();
    }

    @Test
    void tlsChecksTheBrokersCertificateAndName() {
        String trusted = "--ca-cert=" + certificate;
        assertThat(Run.of(
                                "send",
                                "127.0.0.1",
                                TLS_PORT,
                                "amq.topic",
                                "tls",
                                "b",
                                trusted,
                                "--cert",
                                certificate,
                                "--cert-key",
                                key)
                        .exitsWith(0))
                .contains("no queue took");
        assertThat(Run.of("send", "127.0.0.1", TLS_PORT, "amq.topic", "tls", "b", "--tls")
                        .exitsWith(1))
                .contains("no trusted authority", "--ca-cert");
        assertThat(Run.of("send", "localhost", TLS_PORT, "amq.topic", "tls", "b", trusted)
                        .exitsWith(1))
                .contains("localhost found");
    }
}
