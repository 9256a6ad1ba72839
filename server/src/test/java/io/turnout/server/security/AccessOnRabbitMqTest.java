package io.turnout.server.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.turnout.testsupport.Ports;
import io.turnout.testsupport.RabbitMqNode;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

@Tag("interop")
class AccessOnRabbitMqTest extends AccessContract {
    private static RabbitMqNode node;
    private static Managed broker;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        Pki pki = new Pki(directory);
        int[] ports = Ports.free(3);
        node = RabbitMqNode.startWithPlugins(
                List.of("rabbitmq_management", "rabbitmq_auth_mechanism_ssl"),
                "listeners.ssl.1 = 127.0.0.1:" + ports[0],
                "stomp.listeners.ssl.1 = 127.0.0.1:" + ports[1],
                "management.tcp.ip = 127.0.0.1",
                "management.tcp.port = " + ports[2],
                "ssl_options.cacertfile = " + directory.resolve("ca.pem"),
                "ssl_options.certfile = " + directory.resolve("server.pem"),
                "ssl_options.keyfile = " + directory.resolve("server.key"),
                "ssl_options.verify = verify_peer",
                "auth_mechanisms.1 = PLAIN",
                "auth_mechanisms.2 = EXTERNAL",
                "stomp.ssl_cert_login = true");
        broker = new Managed(
                pki,
                Map.of(
                        "amqp",
                        node.amqpPort(),
                        "stomp",
                        node.stompPort(),
                        "amqps",
                        ports[0],
                        "stomps",
                        ports[1],
                        "http",
                        ports[2]));
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(() -> broker.add("first"));
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @Override
    Broker broker() {
        return broker;
    }

    @Override
    boolean checksFurtherKeys() {
        return false;
    }

    private record Managed(Pki pki, Map<String, Integer> ports) implements Broker {
        private static final HttpClient HTTP =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

        @Override
        public int port(String protocol) {
            return ports.get(protocol);
        }

        @Override
        public void add(String user) throws Exception {
            call("PUT", "users", user, "{'password':'secret','tags':''}");
            permit(user, ".*", ".*", ".*");
        }

        @Override
        public void permit(String user, String configure, String write, String read) throws Exception {
            call(
                    "PUT",
                    "permissions/%2F",
                    user,
                    "{'configure':'%s','write':'%s','read':'%s'}".formatted(configure, write, read));
        }

        @Override
        public void permitTopics(String user, String exchange, String write, String read) throws Exception {
            call(
                    "PUT",
                    "topic-permissions/%2F",
                    user,
                    "{'exchange':'%s','write':'%s','read':'%s'}".formatted(exchange, write, read));
        }

        @Override
        public void delete(String user) throws Exception {
            call("DELETE", "users", user, "");
        }

        private void call(String method, String path, String user, String quotedSingly) throws Exception {
            String name = URLEncoder.encode(user, UTF_8).replace("+", "%20");
            HttpRequest request = HttpRequest.newBuilder(
                            URI.create("http://127.0.0.1:" + port("http") + "/api/" + path + "/" + name))
                    .header(
                            "Authorization",
                            "Basic " + Base64.getEncoder().encodeToString("guest:guest".getBytes(UTF_8)))
                    .header("Content-Type", "application/json")
                    .method(
                            method,
                            BodyPublishers.ofString(
                                    quotedSingly.replace("\\", "\\\\").replace('\'', '"')))
                    .build();
            HttpResponse<String> response = HTTP.send(request, BodyHandlers.ofString());
            assertThat(response.statusCode()).as(response.body()).isBetween(200, 204);
        }
    }
}
