package io.turnout.server.scale;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ShutdownSignalException;
import io.turnout.server.api.Api;
import io.turnout.server.api.Servers;
import io.turnout.testsupport.Program;
import io.turnout.testsupport.Scale;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Clients ask one server for more than its heap of each kind of thing. It must refuse in time, and get it all back. */
@Timeout(value = 2, unit = TimeUnit.MINUTES)
class MemoryBudgetTest {
    private static final int MIB = 1 << 20;
    private static final int HEAP = Scale.TIMES == 0 ? 64 : 256;
    private static final String LONG_TEXT = "x".repeat(60_000);
    private static final String CONNECT = "CONNECT\naccept-version:1.2\nhost:/\n\n\0";

    private static Program server;
    private static Api api;

    private final List<Socket> sockets = new ArrayList<>();

    @BeforeAll
    static void start() {
        server = SmallHeap.turnout(HEAP, "serve", "--memory", "--amqp=0", "--stomp=0", "--stomp-ws=0", "--http=0");
        api = Api.guest(port("http"));
    }

    @AfterAll
    static void stop() {
        server.process().toHandle().destroy();
        assertThat(server.result().stderr()).doesNotContain("OutOfMemory", "internal error");
    }

    @AfterEach
    void allIsGivenBackAndTheServerStillServes() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(used("connections", "logins", "input", "output", "transactions"))
                        .isZero());
        assertThat(api.status("aliveness-test/%2F")).isEqualTo(200);
    }

    @Test
    void connections() throws IOException {
        String answer = "CONNECTED";
        while (answer.startsWith("CONNECTED") && sockets.size() < HEAP * 100) {
            answer = new Stomp().next();
        }
        assertThat(answer).contains("no memory for more connections");
        System.out.println(sockets.size() - 1 + " connections in " + HEAP + " MiB");
        assertThat(sockets).hasSizeGreaterThan(HEAP * 25);
    }

    @Test
    void subscriptionsWithLongIds() throws IOException {
        assertThat(sendUntilRefused(1, 100_000, i -> "SUBSCRIBE\ndestination:/topic/t\nid:" + i + LONG_TEXT, ""))
                .contains("memory for connections");
    }

    @Test
    void transactionsWithLongNames() throws IOException {
        assertThat(sendUntilRefused(HEAP, 250, i -> "BEGIN\ntransaction:" + i + LONG_TEXT, ""))
                .contains("memory for connections");
    }

    @Test
    void manySmallTransactions() throws IOException {
        IntFunction<String> head =
                i -> (i % 2 == 0 ? "BEGIN" : "SEND\ndestination:/topic/t") + "\ntransaction:" + i / 2;
        assertThat(sendUntilRefused(HEAP, 500, head, "x".repeat(15_000))).contains("open transactions hold");
    }

    @Test
    void longHeadersCostTheirSubscribersNothingThatLasts() throws IOException {
        List<Stomp> subscribers = new ArrayList<>();
        for (int i = 0; i < HEAP * 10; i++) {
            Stomp subscriber = new Stomp();
            subscriber.next();
            assertThat(subscriber.ask("SUBSCRIBE\nid:s\ndestination:/topic/wide", ""))
                    .startsWith("RECEIPT");
            subscribers.add(subscriber);
        }
        Stomp publisher = new Stomp();
        publisher.next();
        publisher.ask("SEND\ndestination:/topic/wide\nnote:" + LONG_TEXT, "");
        for (Stomp subscriber : subscribers) {
            assertThat(subscriber.next()).contains(LONG_TEXT);
        }
    }

    @Test
    void channelsThatHaveEachCarriedLongProperties() throws Exception {
        var properties = new AMQP.BasicProperties.Builder()
                .headers(Map.of("note", new byte[16_000]))
                .build();
        List<Connection> connections = new ArrayList<>();
        while (connections.size() < HEAP / 16) {
            connections.add(Servers.connect(port("amqp"), "guest", "guest", "/"));
        }
        try {
            // The largest is dropped, which need not be the one that is growing.
            for (Connection connection : connections) {
                try {
                    for (int i = 0; i < 2000; i++) {
                        connection.createChannel().basicPublish("", "nowhere", properties, new byte[0]);
                    }
                } catch (IOException | ShutdownSignalException dropped) {
                    break;
                }
            }
            await().until(() -> connections.stream().anyMatch(connection -> !connection.isOpen()));
            assertThat(connections).anyMatch(Connection::isOpen);
        } finally {
            connections.forEach(Connection::abort);
        }
    }

    @Test
    void unfinishedWebSocketFrames() throws IOException {
        int length = HEAP * MIB / 20;
        for (int i = 0; i < 12; i++) {
            Socket socket = dial("stomp-ws");
            write(socket, """
GET / HTTP/1.1
Host: localhost
Upgrade: websocket
Connection: Upgrade
Sec-WebSocket-Version: 13
Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==

""".replace("\n", "\r\n"));
            readUntil(socket.getInputStream(), '=');
            socket.getOutputStream().write(new byte[] {(byte) 0x82, (byte) (0x80 + CONNECT.length()), 0, 0, 0, 0});
            write(socket, CONNECT);
            assertThat(readUntil(socket.getInputStream(), 0)).contains("CONNECTED");
            ByteBuffer frame =
                    ByteBuffer.allocate(length).putShort((short) 0x82FF).putLong(length);
            try {
                socket.getOutputStream().write(frame.array());
            } catch (SocketException dropped) {
                // The server may drop any of them.
            }
        }
        assertThat(server.awaitLine("memory for input")).contains("dropping the connection");
    }

    @Test
    void anHttpGetOfALargeMessageCostsLittleMoreThanTheMessage() throws Exception {
        byte[] binary = new byte[HEAP * MIB / 32 + 1];
        new Random(1).nextBytes(binary);
        String text = "\0\0\0\0\0\"é\0€😀".repeat(HEAP * MIB / 16 / 17);
        try (Connection connection = Servers.connect(port("amqp"), "guest", "guest", "/")) {
            Channel channel = connection.createChannel();
            channel.queueDeclare("large", false, false, false, null);
            channel.basicPublish("", "large", null, binary);
            channel.basicPublish("", "large", null, text.getBytes(UTF_8));
        }
        JsonNode got = Api.parse(api.call(
                "POST", "queues/%2F/large/get", "{'count':2,'ackmode':'ack_requeue_false','encoding':'auto'}"));
        assertThat(Base64.getDecoder().decode(got.at("/0/payload").asText())).isEqualTo(binary);
        assertThat(got.at("/1/payload").asText().equals(text)).isTrue();
    }

    @Test
    void definitionsWhoseTreeWouldFillTheHeap() {
        String queues = "{'name':'q','vhost':'/','arguments':{}},".repeat(HEAP * 1500);
        HttpResponse<String> answer = api.send("POST", "definitions", "{'queues':[" + queues + "{}]}");
        assertThat(answer.statusCode()).isEqualTo(413);
        assertThat(answer.body()).contains("memory for HTTP");
    }

    @Test
    void usersAndVirtualHosts() {
        String user = "{'password':'p','tags':'" + "t".repeat(20_000) + "'}";
        for (Map.Entry<String, String> kind :
                Map.of("users/made-", user, "vhosts/made-", "{}").entrySet()) {
            int made = 0;
            HttpResponse<String> answer;
            do {
                answer = api.send("PUT", kind.getKey() + made, kind.getValue());
            } while (answer.statusCode() == 201 && ++made < HEAP * 20);

            assertThat(answer.body()).contains("no memory for more users");
            assertThat(made).isGreaterThan(HEAP / 2);
            while (made > 0) {
                api.call("DELETE", kind.getKey() + --made, "");
            }
        }
        assertThat(used("users")).isLessThan(100_000);
    }

    /** Sends numbered frames on one connection after another, and returns the first answer that is no receipt. */
    private String sendUntilRefused(int connections, int framesEach, IntFunction<String> head, String body)
            throws IOException {
        List<Stomp> earlier = new ArrayList<>();
        for (int c = 0; c < connections; c++) {
            Stomp client = new Stomp();
            String answer = client.next();
            for (int i = 0; i < framesEach && !answer.startsWith("ERROR"); i++) {
                answer = client.ask(head.apply(i), head.apply(i).startsWith("SEND") ? body : "");
            }
            if (answer.startsWith("ERROR")) {
                return answer;
            }
            for (Stomp other : earlier) {
                if (other.in.available() > 0) {
                    return other.next();
                }
            }
            earlier.add(client);
        }
        return "no refusal";
    }

    private final class Stomp {
        final Socket socket = dial("stomp");
        final InputStream in = new BufferedInputStream(socket.getInputStream(), 1024);

        Stomp() throws IOException {
            write(socket, CONNECT);
        }

        String ask(String head, String body) throws IOException {
            write(socket, head + "\nreceipt:r\n\n" + body + "\0");
            String answer = next();
            while (answer.startsWith("MESSAGE")) {
                answer = next();
            }
            return answer;
        }

        String next() throws IOException {
            return readUntil(in, 0);
        }
    }

    private Socket dial(String protocol) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port(protocol));
        socket.setSoTimeout(60_000);
        sockets.add(socket);
        return socket;
    }

    private static void write(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
    }

    private static String readUntil(InputStream in, int end) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (int next = in.read(); next != end; next = in.read()) {
            if (next < 0) {
                throw new IOException("closed without a word, after: " + text.toString(UTF_8));
            }
            text.write(next);
        }
        return text.toString(UTF_8);
    }

    private static double used(String... accounts) {
        String series = "turnout_memory_account_used_bytes\\{account=\"(" + String.join("|", accounts) + ")\"} .*";
        List<String> lines = api.page("/metrics")
                .body()
                .lines()
                .filter(line -> line.matches(series))
                .toList();
        assertThat(lines).hasSameSizeAs(accounts);
        return lines.stream()
                .mapToDouble(line -> Double.parseDouble(line.split(" ", 2)[1]))
                .sum();
    }

    private static int port(String protocol) {
        return Integer.parseInt(
                server.awaitLine("ready amqp").replaceFirst(".* " + protocol + "=[^:]+:(\\d+).*", "$1"));
    }
}
