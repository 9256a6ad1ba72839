package io.turnout.server.scale;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.turnout.server.api.Api;
import io.turnout.server.api.Servers;
import io.turnout.testsupport.Program;
import io.turnout.testsupport.Scale;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Listings of more queues and bindings than the server's heap has room to describe at once. */
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class ManyQueuesTest {
    private static final int QUEUES = Scale.of(30_000, 100_000);
    /** As many as the heap's budget leaves room for. */
    private static final int BOUND = QUEUES / 20;

    private static final String LONGEST = name(QUEUES / 2);

    private static Program server;
    private static Connection connection;
    private static Api api;

    @BeforeAll
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    static void declare() throws Exception {
        int heap = Math.max(104, QUEUES / 1000 * 256 / 100);
        server = SmallHeap.turnout(heap, "serve", "--memory", "--amqp=0", "--stomp=off", "--http=0");
        api = Api.guest(port("http"));
        connection = Servers.connect(port("amqp"), "guest", "guest", "/");
        Channel channel = connection.createChannel();
        for (int i = 0; i < QUEUES; i++) {
            channel.queueDeclareNoWait(name(i), false, false, false, Map.of());
            if (i < BOUND) {
                channel.queueBindNoWait(name(i), "amq.direct", "k", Map.of());
            }
        }
        channel.basicPublish("", LONGEST, null, new byte[0]);
        channel.queueDeclarePassive(LONGEST);
    }

    @AfterAll
    static void stop() {
        connection.abort();
        server.close();
    }

    @Test
    void pagesAreServedSideBySide() {
        List<CompletableFuture<JsonNode>> pages = IntStream.range(0, 8)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> api.get("queues?page=1&page_size=100"), task -> new Thread(task).start()))
                .toList();
        for (CompletableFuture<JsonNode> page : pages) {
            assertThat(page.join().get("total_count").asInt()).isEqualTo(QUEUES);
            assertThat(page.join().findValuesAsText("name")).isEqualTo(names(0, 100));
        }
    }

    @Test
    void aPageMayBeTheLastOrSortedOrFiltered() {
        assertThat(api.get("queues?page_size=100&page=" + QUEUES / 100).findValuesAsText("name"))
                .isEqualTo(names(QUEUES - 100, QUEUES));
        assertThat(api.get("queues?page=1&page_size=2&sort=messages&sort_reverse=true")
                        .findValuesAsText("name"))
                .containsExactly(LONGEST, name(0));
        assertThat(api.get("queues?page=1&name=" + LONGEST)
                        .get("filtered_count")
                        .asInt())
                .isOne();
        assertThat(api.get("bindings?page=1").get("total_count").asInt()).isEqualTo(QUEUES + BOUND);
    }

    @Test
    void wholeListsAreCompleteAndInOrder() throws IOException {
        assertThat(values(api.call("GET", "queues", ""), "name")).isEqualTo(names(0, QUEUES));
        assertThat(values(api.call("GET", "exchanges/%2F/amq.direct/bindings/source", ""), "destination"))
                .isEqualTo(names(0, BOUND));
    }

    @Test
    void summariesCountEveryQueue() {
        assertThat(api.get("overview").at("/object_totals/queues").asInt()).isEqualTo(QUEUES);
        assertThat(api.get("vhosts").at("/0/messages").asInt()).isOne();
        assertThat(api.page("/metrics").body()).contains("queue=\"" + LONGEST + "\"");
        assertThat(console("status").get("queues").asInt()).isEqualTo(QUEUES);
        assertThat(console("queues?vhost=/").at("/queues/0/name").asText()).isEqualTo(LONGEST);
        assertThat(console("routes?vhost=/&exchange=amq.direct").get("total").asInt())
                .isEqualTo(BOUND);
    }

    @Test
    void anExportHasTheQueueOfEachBindingThoughQueuesAreMadeMeanwhile() throws Exception {
        Channel channel = connection.createChannel();
        try (Socket reader = startReading("definitions")) {
            channel.queueDeclare("a late one", false, false, false, Map.of());
            channel.queueBind("a late one", "amq.topic", "k");
            String json = new String(reader.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2)[1];

            Set<String> names = new HashSet<>(values(json, "name"));
            assertThat(values(json, "destination")).hasSize(BOUND).allMatch(names::contains);
        } finally {
            channel.queueDelete("a late one");
        }
    }

    @Test
    void readersThatStallAreDroppedForThoseWhoRead() throws IOException {
        List<Socket> stalled = new ArrayList<>();
        try {
            for (int i = 0; i < 16; i++) {
                stalled.add(startReading("queues"));
            }
            assertThat(api.page("/health").statusCode()).isEqualTo(200);
            assertThat(api.status("queues?page=1")).isEqualTo(200);
            assertThat(api.status("queues")).isEqualTo(200);
        } finally {
            for (Socket socket : stalled) {
                socket.close();
            }
        }
    }

    /** Asks over HTTP/1.0, and reads no further than the status. */
    private static Socket startReading(String path) throws IOException {
        Socket socket = new Socket();
        socket.setReceiveBufferSize(64 << 10);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), api.port()));
        String request = "GET /api/" + path + " HTTP/1.0\r\nHost: localhost\r\nAuthorization: "
                + Api.basic("guest", "guest") + "\r\n\r\n";
        socket.getOutputStream().write(request.getBytes(UTF_8));
        assertThat(socket.getInputStream().readNBytes(12)).asString(UTF_8).endsWith("200");
        return socket;
    }

    /** Returns the value of every field of this name, without making a tree of the document. */
    private static List<String> values(String json, String field) throws IOException {
        List<String> values = new ArrayList<>();
        try (JsonParser parser = new ObjectMapper().createParser(json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.VALUE_STRING && field.equals(parser.currentName())) {
                    values.add(parser.getText());
                }
            }
        }
        return values;
    }

    private static JsonNode console(String path) {
        return Api.parse(api.page("/console/api/" + path).body());
    }

    private static int port(String protocol) {
        return Integer.parseInt(
                server.awaitLine("ready amqp").replaceFirst(".* " + protocol + "=[^:]+:(\\d+).*", "$1"));
    }

    private static String name(int index) {
        return "queue-%07d".formatted(index);
    }

    private static List<String> names(int from, int to) {
        return IntStream.range(from, to).mapToObj(ManyQueuesTest::name).toList();
    }
}
