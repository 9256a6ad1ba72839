package io.turnout.server.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.netty.pkitesting.CertificateBuilder;
import io.turnout.server.Endpoint;
import io.turnout.server.TurnoutServer;
import io.turnout.server.cli.Turnout;
import io.turnout.server.security.Clients.Stomp;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
    private static final String REQUIRED = "client-ca = 'ca.pem'\n";
    private static final String LOGINS = REQUIRED + "login = 'common-name'\n";
    private static final String OPTIONAL = "client-certificate = 'optional'\n";
    private static final String AS_ANN = "login:ann\npasscode:secret\n";

    private Pki pki;
    private TurnoutServer server;

    @BeforeEach
    void issue(@TempDir Path directory) throws Exception {
        pki = new Pki(directory);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void messagesOfEverySizeArriveIntactAndStoppingSaysGoodbye() throws Exception {
        serve("");
        ConnectionFactory factory = Clients.amqp(port(Endpoint.AMQPS), "ann", "secret");
        factory.useSslProtocol(pki.client(null));
        factory.enableHostnameVerification();
        Connection connection = factory.newConnection();
        Channel channel = connection.createChannel();
        String queue = channel.queueDeclare().getQueue();
        BlockingQueue<byte[]> bodies = new LinkedBlockingQueue<>();
        channel.basicConsume(queue, true, (tag, delivery) -> bodies.add(delivery.getBody()), tag -> {});
        Random random = new Random(7);
        for (int size = 0; size < 8 << 20; size = 3 * size + 1) {
            byte[] body = new byte[size];
            random.nextBytes(body);
            channel.basicPublish("", queue, null, body);
            assertThat(bodies.take()).isEqualTo(body);
        }
        CompletableFuture<Exception> closed = new CompletableFuture<>();
        connection.addShutdownListener(closed::complete);
        server.close();
        assertThat(closed.get()).hasMessageContaining("the server is stopping");
    }

    @Test
    void aRequiredCertificateMustBeCurrentAndFromTheAuthority() throws Exception {
        serve(REQUIRED);
        Instant now = Instant.now();
        CertificateBuilder ann = new CertificateBuilder().subject("CN=ann");
        CertificateBuilder expired =
                ann.copy().notBefore(now.minus(Duration.ofDays(9))).notAfter(now.minus(Duration.ofDays(2)));
        Pki namesake = new Pki(pki.directory.resolve("namesake"));
        for (SSLContext refused : List.of(
                pki.client(null), pki.client(pki.issue("old", expired)), pki.client(namesake.issue("ann", ann)))) {
            assertThat(answerTo(refused, AS_ANN)).isEmpty();
        }
        assertThat(answerTo(pki.clientNamed("CN=anyone"), AS_ANN)).startsWith("CONNECTED");
    }

    @Test
    void aCertificateIsNoLoginUnlessTheServerSaysSo() throws Exception {
        serve(REQUIRED);
        assertThat(answerTo(pki.clientNamed("CN=till"), "")).startsWith("ERROR");
        assertThatThrownBy(Clients.external(port(Endpoint.AMQPS), pki.clientNamed("CN=till"))::newConnection)
                .hasMessageContaining("No compatible authentication mechanism");
    }

    @Test
    void theCommandLineLogsInByItsCertificateUnlessItNamesAUser() throws Exception {
        serve(LOGINS);
        pki.clientNamed("CN=till");
        assertThat(send().stderr()).contains("no queue took");
        assertThat(send("--user=ann", "--password=wrong").stderr()).contains("ACCESS_REFUSED");
    }

    @Test
    void aCommonNameLogsInAndAPasswordStillDoes() throws Exception {
        serve(LOGINS + OPTIONAL);
        SSLContext till = pki.clientNamed("CN=till,O=Shop");
        Clients.external(port(Endpoint.AMQPS), till).newConnection().close();
        assertThat(answerTo(till, "")).startsWith("CONNECTED");
        assertThat(answerTo(till, "login:ann\npasscode:wrong\n")).startsWith("ERROR");
        assertThat(answerTo(pki.client(null), AS_ANN)).startsWith("CONNECTED");
        assertThat(answerTo(pki.client(null), "login:till\npasscode:\n")).startsWith("ERROR");
        for (String subject : List.of("CN=nobody", "O=CN\\=till", "CN=nobody\\,CN\\=till", "CN=till,CN=ann")) {
            assertThat(answerTo(pki.clientNamed(subject), "")).as(subject).startsWith("ERROR");
        }
        CertificateBuilder forged = new CertificateBuilder().subject("CN=till");
        assertThat(answerTo(pki.client(new Pki(pki.directory.resolve("namesake")).issue("till", forged)), ""))
                .isEmpty();
    }

    @Test
    void aWebSocketLogsInWithItsCertificate() throws Exception {
        serve(LOGINS);
        CompletableFuture<String> answer = new CompletableFuture<>();
        WebSocket socket = HttpClient.newBuilder()
                .sslContext(pki.clientNamed("CN=till"))
                .build()
                .newWebSocketBuilder()
                .buildAsync(
                        URI.create("wss://127.0.0.1:" + port(Endpoint.STOMP_WEBSOCKET_TLS) + "/ws"),
                        new WebSocket.Listener() {
                            @Override
                            public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
                                answer.complete(text.toString());
                                return null;
                            }
                        })
                .get();
        socket.sendText("CONNECT\n\n\0", true).get();
        assertThat(answer.get()).startsWith("CONNECTED");
        socket.abort();
    }

    @Test
    void aClientThatForgetsTlsDoesNotPutItsPasswordInTheLog() throws Exception {
        serve("");
        try (Logs logs = new Logs();
                Stomp plain = Stomp.logIn(port(Endpoint.STOMPS), "ann", "secret")) {
            assertThat(plain.read()).doesNotContain("CONNECTED");
            await().atMost(Duration.ofMinutes(1)).until(() -> logs.text().contains("does not speak TLS"));
            assertThat(logs.text()).doesNotContain("secret", "736563726574");
        }
    }

    @Test
    @Tag("interop")
    void pikaAndStompPyLogInWithCertificates() throws Exception {
        serve(LOGINS);
        pki.clientNamed("CN=till");
        assertThat(Program.python(
                                getClass(),
                                "tls_clients.py",
                                pki.directory,
                                port(Endpoint.AMQPS),
                                port(Endpoint.STOMPS))
                        .output())
                .isEqualTo("from pika as till\n");
    }

    @Test
    @Tag("interop")
    void opensslGetsTls12Or13AndNothingOlderOrWeaker() throws Exception {
        serve("");
        assertThat(openssl("-tls1_3").stdout()).contains("New, TLSv1.3", "Verification: OK");
        assertThat(openssl("-tls1_2").stdout()).contains("New, TLSv1.2", "Verification: OK");
        assertThat(openssl("-tls1_1 -cipher ALL:@SECLEVEL=0").stderr()).contains("alert protocol version");
        assertThat(openssl("-tls1_2 -cipher SHA1:SHA256:SHA384:kRSA").stderr()).contains("alert handshake failure");
    }

    private Program.Result openssl(String options) {
        String command = "openssl s_client -CAfile ca.pem -connect 127.0.0.1:" + port(Endpoint.AMQPS) + " " + options;
        return Program.start(new ProcessBuilder(command.split(" ")).directory(pki.directory.toFile()))
                .input("")
                .result();
    }

    private void serve(String clientCertificates) throws IOException {
        server = Clients.serve(pki.directory, """
                amqp.listen-tls = "0"
                stomp = { listen-tls = "0", websocket-tls = "0" }
                user = [{ name = "ann", password = "secret" }, { name = "till", certificate-only = true }]
                [tls]
                certificate = "server.pem"
                key = "server.key"
                """ + clientCertificates);
    }

    private Program.Result send(String... login) {
        List<Object> words = new ArrayList<>(List.of(Turnout.class.getName(), "send"));
        words.addAll(List.of("127.0.0.1", port(Endpoint.AMQPS), "amq.topic", "key", "body"));
        words.addAll(List.of("--ca-cert", pki.directory.resolve("ca.pem")));
        words.addAll(List.of("--cert", pki.directory.resolve("client.pem")));
        words.addAll(List.of("--cert-key", pki.directory.resolve("client.key")));
        words.addAll(List.of(login));
        try (Program program = Program.java(words.toArray())) {
            return program.result();
        }
    }

    private int port(Endpoint endpoint) {
        return server.address(endpoint).getPort();
    }

    /** Returns the answer to CONNECT, which is empty if TLS failed. */
    private String answerTo(SSLContext client, String headers) {
        try (Stomp stomp = Stomp.connect(client.getSocketFactory(), port(Endpoint.STOMPS), headers)) {
            return stomp.read();
        } catch (IOException e) {
            return "";
        }
    }
}
