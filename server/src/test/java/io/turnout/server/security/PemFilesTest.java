package io.turnout.server.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.pkitesting.CertificateBuilder;
import io.turnout.server.Endpoint;
import io.turnout.server.TurnoutServer;
import io.turnout.server.security.Clients.Stomp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PemFilesTest {
    private static final String CONFIG = "stomp.listen-tls = '0'\ntls = { certificate = '%s', key = '%s' }";

    @TempDir
    static Path directory;

    private static Pki pki;
    private static String key;

    @BeforeAll
    static void write() throws Exception {
        pki = new Pki(directory);
        pki.issue("other", new CertificateBuilder().subject("CN=other"));
        pki.issue("rsa", new CertificateBuilder().subject("CN=rsa").rsa2048());
        key = Files.readString(directory.resolve("server.key"));
        Files.writeString(directory.resolve("encrypted.key"), key.replace("PRIVATE", "ENCRYPTED PRIVATE"));
        Files.writeString(directory.resolve("old.key"), key.replace("PRIVATE", "RSA PRIVATE"));
        Files.writeString(directory.resolve("cut.key"), key.substring(0, 100));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            server.pem | missing.key   | missing.key: no such file
            server.pem | .             | cannot be read
            server.key | server.pem    | server.key: there is no line -----BEGIN CERTIFICATE-----
            server.pem | server.pem    | server.pem: there is no line -----BEGIN PRIVATE KEY-----
            server.pem | other.key     | other.key: the key does not belong to the first certificate
            server.pem | rsa.key       | rsa.key: the key does not belong to the first certificate
            server.pem | encrypted.key | encrypted.key: the key is encrypted; convert it with: openssl pkcs8
            server.pem | old.key       | old.key: the key is not in PKCS #8; convert it with: openssl pkcs8
            server.pem | cut.key       | cut.key: the file is cut short
            """)
    void aFaultIsOneLineThatNamesTheFile(String certificate, String keyFile, String message) {
        assertThatThrownBy(() -> Clients.serve(directory, CONFIG.formatted(certificate, keyFile)))
                .hasMessageContainingAll("line 2: tls: ", message)
                .hasMessageNotContainingAny("\n", key.substring(50, 70));
    }

    @Test
    void oneFileAsWindowsSavesItMayHoldKeyAndCertificate() throws Exception {
        String both = key + "Bag Attributes\n"
                + Files.readString(directory.resolve("rsa.pem")).replace("CERTIFICATE", "OTHER")
                + Files.readString(directory.resolve("server.pem"));
        Files.writeString(directory.resolve("both.pem"), "\uFEFF" + both.replaceAll("\r?\n", " \r\n"));
        try (TurnoutServer server = Clients.serve(directory, CONFIG.formatted("both.pem", "both.pem"));
                Stomp stomp = Stomp.connect(
                        pki.client(null).getSocketFactory(),
                        server.address(Endpoint.STOMPS).getPort(),
                        "")) {
            assertThat(stomp.read()).startsWith("CONNECTED");
        }
    }

    @Test
    void anExpiredCertificateIsAWarning() throws Exception {
        Instant end = Instant.parse("2020-02-02T00:00:00Z");
        pki.issue(
                "expired",
                new CertificateBuilder()
                        .subject("CN=old")
                        .notBefore(end.minusSeconds(60))
                        .notAfter(end));
        try (Logs logs = new Logs()) {
            Clients.serve(directory, CONFIG.formatted("expired.pem", "expired.key"))
                    .close();
            assertThat(logs.text()).contains("expired.pem: clients will refuse", "to " + end);
        }
    }

    @Test
    void halfOfTlsIsRefused() {
        assertThatThrownBy(() -> Clients.serve(directory, "amqp.listen-tls = '0'"))
                .hasMessageContaining("amqps listener needs a certificate");
        assertThatThrownBy(() -> Clients.serve(directory, "tls = { certificate = 'rsa.pem', key = 'rsa.key' }"))
                .hasMessageContaining("no listener uses it");
    }
}
