package io.turnout.server.durability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.GetResponse;
import io.turnout.journal.Journal;
import io.turnout.journal.NamedCursor;
import io.turnout.journal.Progress;
import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.server.notation.Addresses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/**
 * A server's directory as release 0.1.0 left it after two runs, the second stopped or killed. {@link #checkWhole} lists
 * what is in it. These archives must never be changed or written anew.
 */
enum Format1Directory {
    CLEAN("format-1-clean.zip"),
    KILLED("format-1-killed.zip");

    /** The message in {@code lasting} has the longest time to live that there is, ten years. */
    private static final Instant LAST_DAY_OF_TTL = Instant.parse("2036-12-31T00:00:00Z");

    private final String archive;

    Format1Directory(String archive) {
        this.archive = archive;
    }

    Path unpack(Path directory) throws IOException {
        try (ZipInputStream in = new ZipInputStream(Format1Directory.class.getResourceAsStream(archive))) {
            for (ZipEntry entry; (entry = in.getNextEntry()) != null; ) {
                Path file = directory.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(in, file);
            }
        }
        return directory;
    }

    static TurnoutServer serve(Path directory) {
        return TurnoutServer.start(new ServerSettings()
                .data(directory)
                .listen(Endpoint.AMQP, Addresses.loopback(0))
                .listen(Endpoint.STOMP, null)
                .listen(Endpoint.HTTP, null));
    }

    /** Serves the directory and takes everything out of it. */
    static void checkWhole(Path directory) throws Exception {
        try (TurnoutServer server = serve(directory);
                Connection connection = connect(server, "guest", "guest")) {
            checkQueues(connection.createChannel());
            checkStreamAndHistory(connection.createChannel());
            checkTopology(connection);
            checkUsers(server);
            checkJournal(server.journal().orElseThrow());
        }
    }

    static Connection connect(TurnoutServer server, String user, String password) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        factory.setPort(server.address(Endpoint.AMQP).getPort());
        factory.setUsername(user);
        factory.setPassword(password);
        factory.setAutomaticRecoveryEnabled(false);
        return factory.newConnection();
    }

    private static void checkQueues(Channel channel) throws Exception {
        assertThat(drain(channel, "copied")).as("whose first files are deleted").containsExactly("c1", "c2", "c3");
        assertThat(drain(channel, "priority")).containsExactly("high", "middle", "low");
        assertThat(drain(channel, "quorum")).containsExactly("q1");
        assertThat(channel.basicGet("work", true))
                .returns("unacked", Format1Directory::body)
                .returns(true, got -> got.getEnvelope().isRedeliver());
        assertThat(drain(channel, "work")).containsExactly("ready");
        channel.basicPublish("", "limited", null, "l4".getBytes(UTF_8));
        assertThat(drain(channel, "limited")).containsExactly("l3", "l4");
        assertThat(drain(channel, "lasting"))
                .isEqualTo(Instant.now().isBefore(LAST_DAY_OF_TTL) ? List.of("t1") : List.of());

        // One was dead-lettered before the stop, and two have waited for it since their time ran out.
        Served.await(() -> channel.messageCount("dead") >= 3);
        assertThat(drain(channel, "dead")).containsExactly("rejected", "expired1", "expired2");
        assertThat(drain(channel, "rejecting")).isEmpty();
        assertThat(drain(channel, "expiring")).isEmpty();
    }

    private static void checkStreamAndHistory(Channel channel) throws Exception {
        channel.basicQos(100);
        channel.basicPublish("", "stream", null, "s3".getBytes(UTF_8));
        assertThat(readFrom(channel, "stream", "first", "s3")).containsExactly("s0", "s1", "s2", "s3");
        assertThat(readFrom(channel, "stream", 2, "s3")).containsExactly("s2", "s3");

        // Both names have had an earlier exchange, whose events are in the journal and must stay hidden.
        channel.exchangeDeclare("transient", "fanout");
        String queue = channel.queueDeclare().getQueue();
        channel.queueBind(queue, "orders", "#");
        channel.queueBind(queue, "transient", "");
        channel.basicPublish("transient", "", null, "new".getBytes(UTF_8));
        assertThat(readFrom(channel, queue, "first", "new")).containsExactly("o1", "o2", "new");
    }

    private static void checkTopology(Connection connection) throws Exception {
        Channel channel = connection.createChannel();
        assertThat(body(channel.basicGet("bound", true))).isEqualTo("o1");
        assertThat(channel.basicGet("bound", true))
                .returns("o2", Format1Directory::body)
                .returns("orders", got -> got.getEnvelope().getExchange())
                .returns("order.us", got -> got.getEnvelope().getRoutingKey())
                .returns("text/plain", got -> got.getProps().getContentType())
                .returns(Map.of("n", 2), got -> got.getProps().getHeaders());
        channel.basicPublish("orders", "unbound", null, "no".getBytes(UTF_8));
        channel.basicPublish("all", "order.asia", null, "through both".getBytes(UTF_8));
        assertThat(drain(channel, "bound")).containsExactly("through both");
        assertThatThrownBy(() -> connection.createChannel().queueDeclarePassive("deleted"))
                .hasStackTraceContaining("NOT_FOUND");
        assertThatThrownBy(() -> connection.createChannel().exchangeDeclarePassive("gone"))
                .hasStackTraceContaining("NOT_FOUND");
    }

    private static void checkUsers(TurnoutServer server) throws Exception {
        try (Connection till = connect(server, "till", "s3cret")) {
            assertThat(till.createChannel().basicGet("bound", true)).isNull();
            assertThatThrownBy(() -> till.createChannel().basicGet("work", true))
                    .hasStackTraceContaining("ACCESS_REFUSED");
        }
        assertThatThrownBy(() -> connect(server, "till", "wrong")).isInstanceOf(AuthenticationFailureException.class);
    }

    private static void checkJournal(Journal journal) {
        assertThat(journal.cursors()).extracting(NamedCursor::name).containsExactly("audit");
        List<String> due = new ArrayList<>();
        journal.replay()
                .from(journal.cursor("audit"))
                .patterns("audit.#")
                .run(event -> due.add(event.body().toString()));
        assertThat(due).containsExactly("a2");
        assertThat(journal.verify(Progress.NONE).damage()).isEmpty();
    }

    private static List<String> drain(Channel channel, String queue) throws IOException {
        List<String> bodies = new ArrayList<>();
        for (GetResponse got; (got = channel.basicGet(queue, true)) != null; ) {
            bodies.add(body(got));
        }
        return bodies;
    }

    private static List<String> readFrom(Channel channel, String queue, Object offset, String last) throws IOException {
        List<String> bodies = new CopyOnWriteArrayList<>();
        String consumer = channel.basicConsume(
                queue,
                false,
                Map.of("x-stream-offset", offset),
                (tag, delivery) -> bodies.add(new String(delivery.getBody(), UTF_8)),
                tag -> {});
        Served.await(() -> bodies.contains(last));
        channel.basicCancel(consumer);
        return bodies;
    }

    private static String body(GetResponse got) {
        return new String(got.getBody(), UTF_8);
    }
}
