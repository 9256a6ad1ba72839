package io.turnout.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Requests byte by byte, as browsers, proxies and careless clients send them. */
class ListenerTest {
    private static final String GUEST = "Authorization: " + Api.basic("guest", "guest") + "\n";
    private static final String LAST = "Host: localhost\nConnection: close\n\n";

    @AutoClose
    private final TurnoutServer server =
            Servers.start(new ServerSettings().inMemory().allowedHosts(List.of("MQ.example")));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Host: localhost:1                                       | 201
            Host: [::1]                                             | 201
            Host: 127.0.0.1:1;Origin: http://127.0.0.1:1            | 201
            Host: localhost;Sec-Fetch-Site: same-origin             | 201
            Host: rebound.example                                   | 403
            Host: localhost.rebound.example                         | 403
            Host: rebound.example;Origin: http://rebound.example    | 403
            Host: localhost;Origin: https://other.example           | 403
            Host: localhost:1;Origin: http://localhost:2            | 403
            Host: localhost;Origin: null                            | 403
            Host: localhost;Sec-Fetch-Site: cross-site              | 403
            Host: localhost;Sec-Fetch-Site: same-site               | 403
            Host: localhost;Host: rebound.example                   | 400
            Accept: */*                                             | 400
            Host: mq.example                                        | 401
            Host: localhost;X-Forwarded-For: 192.0.2.1              | 401
            """)
    void onlyThisMachinesOwnRequestsCanUseGuest(String headers, int status) throws IOException {
        String answer = exchange(
                "PUT /api/queues/%2F/q HTTP/1.1\n" + GUEST + headers.replace(';', '\n') + "\nConnection: close\n\n");

        assertThat(answer).startsWith("HTTP/1.1 " + status).doesNotContainIgnoringCase("access-control");
        assertThat(Servers.guest(server).status("queues/%2F/q")).isEqualTo(status == 201 ? 200 : 404);
    }

    @Test
    void healthNeedsNoLoginAndAllElseDoes() throws IOException {
        assertThat(exchange("GET /health HTTP/1.0\n\n")).contains(" 200 OK").endsWith("\r\n\r\nok\n");
        assertThat(exchange("HEAD /health HTTP/1.1\nHost: mq.example\nConnection: close\n\n"))
                .contains(" 200 OK")
                .endsWith("\r\n\r\n");
        assertThat(exchange("GET /api/overview HTTP/1.1\n" + LAST))
                .startsWith("HTTP/1.1 401")
                .contains("www-authenticate: Basic");
    }

    @Test
    void requestsSentTogetherAreAnsweredInOrder() throws IOException {
        String put = "PUT /api/queues/%2F/þ HTTP/1.1\n" + GUEST + "Host: localhost\n";

        assertThat(exchange(put + "Content-Length: 2\n\n{}" + put + "Transfer-Encoding: chunked\n\n1\n{\n1\n}\n0\n\n"
                        + "GET /api/queues/%2F/%C3%BE HTTP/1.1\n" + GUEST + LAST))
                .containsSubsequence(" 201 ", " 204 ", " 200 ", "\"name\":\"þ\"");
    }

    @Test
    void whatIsMalformedOrTooLargeIsRefusedAtOnce() throws IOException {
        assertThat(exchange("AMQP\0\0 x\n\n")).startsWith("HTTP/1.1 400");
        assertThat(exchange("GET /api/queues/%zz HTTP/1.1\n" + GUEST + LAST)).startsWith("HTTP/1.1 400");
        assertThat(exchange("GET /health HTTP/1.1\nX: " + "x".repeat(9000) + "\n" + LAST))
                .startsWith("HTTP/1.1 431");
        assertThat(exchange("GET /health HTTP/1.1\n" + "a:b\n".repeat(70))).startsWith("HTTP/1.1 431");
        assertThat(exchange("POST /api/definitions HTTP/1.1\nContent-Length: 99000000\n" + GUEST + LAST))
                .startsWith("HTTP/1.1 413");
        assertThat(exchange("POST /api/definitions HTTP/1.1\nContent-Length: 9000\n" + LAST))
                .startsWith("HTTP/1.1 401");
        assertThat(exchange("PATCH /api/queues HTTP/1.1\n" + GUEST + LAST)).startsWith("HTTP/1.1 405");
    }

    @Test
    void theStatedLimitsHold() throws IOException {
        Api api = Servers.guest(server);
        String mebibyte = " ".repeat(1 << 20);
        String get = "{'ackmode':'ack_requeue_true','encoding':'auto','count':";

        assertThat(api.send("PUT", "queues/%2F/q", mebibyte).statusCode()).isEqualTo(201);
        assertThat(exchange("PUT /api/queues/%2F/q HTTP/1.1\nContent-Length: 1048577\n" + GUEST + LAST))
                .startsWith("HTTP/1.1 413");
        assertThat(api.send("PUT", "vhosts/v", mebibyte.repeat(16)).statusCode())
                .isEqualTo(201);
        assertThat(exchange("PUT /api/vhosts/v HTTP/1.1\nContent-Length: 16777217\n" + GUEST + LAST))
                .startsWith("HTTP/1.1 413");
        assertThat(exchange("GET /health HTTP/1.1\nContent-Length: 4097\n" + LAST))
                .startsWith("HTTP/1.1 413");
        assertThat(exchange("GET /health?" + "x".repeat(4096) + " HTTP/1.1\n" + LAST))
                .startsWith("HTTP/1.1 431");
        assertThat(api.send("POST", "queues/%2F/q/get", get + "10000}").statusCode())
                .isEqualTo(200);
        assertThat(api.send("POST", "queues/%2F/q/get", get + "10001}").statusCode())
                .isEqualTo(400);
    }

    @Test
    void silentConnectionsCannotKeepAUserOut() throws IOException {
        List<Socket> silent = new ArrayList<>();
        try {
            for (int i = 0; i < 300; i++) {
                silent.add(connect());
            }

            assertThat(exchange("GET /api/whoami HTTP/1.1\n" + GUEST + LAST)).startsWith("HTTP/1.1 200");
            assertThat(silent.get(0).getInputStream().read()).isEqualTo(-1);
        } finally {
            for (Socket socket : silent) {
                socket.close();
            }
        }
    }

    private Socket connect() throws IOException {
        return new Socket(
                InetAddress.getLoopbackAddress(), server.address(Endpoint.HTTP).getPort());
    }

    private String exchange(String request) throws IOException {
        try (Socket socket = connect()) {
            socket.getOutputStream().write(request.replace("\n", "\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
