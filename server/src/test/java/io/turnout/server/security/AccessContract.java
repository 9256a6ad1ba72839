package io.turnout.server.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.turnout.server.security.Clients.Stomp;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Permissions, changes to users and certificate logins, on which Turnout and RabbitMQ must agree. */
abstract class AccessContract {
    private static final byte[] BODY = {1};

    private final String name = "u" + UUID.randomUUID();
    private final List<Connection> opened = new ArrayList<>();

    /** A broker that takes a certificate's whole subject as its user's name. */
    interface Broker {
        Pki pki();

        int port(String protocol);

        /** Adds a user, whose password is {@code secret}. */
        void add(String user) throws Exception;

        void permit(String user, String configure, String write, String read) throws Exception;

        void permitTopics(String user, String exchange, String write, String read) throws Exception;

        void delete(String user) throws Exception;
    }

    private interface Action {
        void on(Channel channel) throws IOException;
    }

    abstract Broker broker();

    /** Tells whether a topic permission covers the keys in CC, BCC and a queue's dead-letter key. */
    abstract boolean checksFurtherKeys();

    @BeforeEach
    void addUser() throws Exception {
        broker().add(name);
    }

    @AfterEach
    void closeConnections() {
        opened.forEach(Connection::abort);
    }

    @ParameterizedTest
    @ValueSource(strings = {"configure", "write", "read"})
    void eachOperationNeedsItsOwnPermissions(String withheld) throws Exception {
        Connection connection = connect();
        connection.createChannel().queueDeclare(name, false, true, false, null);
        String other = name + "2";
        List<Map.Entry<String, Action>> needs = List.of(
                Map.entry("", channel -> channel.queueDeclarePassive(name)),
                Map.entry("", channel -> channel.exchangeDeclarePassive("amq.topic")),
                Map.entry("configure", channel -> channel.queueDeclare()),
                Map.entry("configure", channel -> channel.exchangeDeclare(name, "topic")),
                Map.entry(
                        "configure write read",
                        channel -> channel.exchangeDeclare(
                                other, "topic", false, false, Map.of("alternate-exchange", "amq.fanout"))),
                Map.entry(
                        "configure write read",
                        channel -> channel.queueDeclare(
                                other, false, true, false, Map.of("x-dead-letter-exchange", "amq.fanout"))),
                Map.entry("write read", channel -> channel.queueBind(name, "amq.direct", name)),
                Map.entry("write read", channel -> channel.queueUnbind(name, "amq.direct", name)),
                Map.entry("write read", channel -> channel.exchangeBind("amq.fanout", "amq.direct", name)),
                Map.entry("write read", channel -> channel.exchangeUnbind("amq.fanout", "amq.direct", name)),
                Map.entry("write", channel -> channel.basicPublish("amq.direct", name, null, BODY)),
                Map.entry("write", channel -> channel.basicPublish("", name, null, BODY)),
                Map.entry("read", channel -> channel.basicGet(name, true)),
                Map.entry("read", channel -> channel.queuePurge(name)),
                Map.entry("read", channel -> channel.basicConsume(name, (tag, delivery) -> {}, tag -> {})),
                Map.entry("configure", channel -> channel.queueDelete(name)),
                Map.entry("configure", channel -> channel.exchangeDelete(name)));
        UnaryOperator<String> expression = permission -> permission.equals(withheld) ? "" : ".*";

        broker().permit(name, expression.apply("configure"), expression.apply("write"), expression.apply("read"));

        for (Map.Entry<String, Action> need : needs) {
            assertThat(String.valueOf(refusalOf(connection, need.getValue())))
                    .as("operation %d", needs.indexOf(need))
                    .startsWith(need.getKey().contains(withheld) ? "403 ACCESS_REFUSED - access to" : "null");
        }
    }

    @Test
    void furtherKeysAreCheckedOnlyByTurnout() throws Exception {
        broker().permitTopics(name, "amq.topic", "^own", "");
        Function<String, Action> copying = header -> channel -> channel.basicPublish(
                "amq.topic",
                "own",
                new AMQP.BasicProperties.Builder()
                        .headers(Map.of(header, List.of("theirs")))
                        .build(),
                BODY);
        Map<String, Object> deadLetters =
                Map.of("x-dead-letter-exchange", "amq.topic", "x-dead-letter-routing-key", "theirs");
        for (Action action : List.<Action>of(
                copying.apply("CC"),
                copying.apply("BCC"),
                channel -> channel.queueDeclare(name, false, true, false, deadLetters))) {
            assertThat(refusalOf(connect(), action) != null).isEqualTo(checksFurtherKeys());
        }
    }

    @Test
    void topicPermissionsHoldForPublishingAndBinding() throws Exception {
        broker().permitTopics(name, "amq.topic", "^{username}\\.out", "^in\\.{vhost}");
        broker().permitTopics(name, "amq.direct", "^never", "^never");
        Connection connection = connect();
        String queue = connection.createChannel().queueDeclare().getQueue();
        for (Action allowed : List.<Action>of(
                channel -> channel.basicPublish("amq.topic", name + ".outer", null, BODY),
                channel -> channel.queueBind(queue, "amq.topic", "in./.#"),
                channel -> channel.exchangeBind("amq.fanout", "amq.topic", "in./.#"),
                channel -> channel.exchangeBind("amq.topic", "amq.match", "any"),
                channel -> channel.basicPublish("amq.direct", "not.a.topic.exchange", null, BODY),
                channel -> channel.queueBind(queue, "amq.direct", "not.a.topic.exchange"))) {
            assertThat(refusalOf(connection, allowed)).isNull();
        }
        for (Action refused : List.<Action>of(
                channel -> channel.basicPublish("amq.topic", "#", null, BODY),
                channel -> channel.queueBind(queue, "amq.topic", "#"),
                channel -> channel.queueUnbind(queue, "amq.topic", "#"),
                channel -> channel.exchangeBind("amq.fanout", "amq.topic", "#"),
                channel -> channel.exchangeUnbind("amq.fanout", "amq.topic", "#"))) {
            assertThat(refusalOf(connection, refused))
                    .isEqualTo("403 ACCESS_REFUSED - access to topic '#' in exchange 'amq.topic' in vhost '/'"
                            + " refused for user '" + name + "'");
        }
    }

    @Test
    void theEmptyExpressionAllowsOnlyTheEmptyKey() throws Exception {
        broker().permitTopics(name, "amq.topic", "", "");
        assertThat(refusalOf(connect(), channel -> channel.basicPublish("amq.topic", "", null, BODY)))
                .isNull();
        assertThat(refusalOf(connect(), channel -> channel.basicPublish("amq.topic", "a", null, BODY)))
                .startsWith("403");
    }

    @Test
    void topicPermissionsHoldForStompDestinations() throws Exception {
        broker().permitTopics(name, "amq.topic", "^out", "^in");
        assertThat(List.of(
                        stompAnswerTo("SEND\ndestination:/topic/out.1"),
                        stompAnswerTo("SUBSCRIBE\nid:1\ndestination:/topic/in.#")))
                .allMatch(answer -> answer.startsWith("RECEIPT"));
        assertThat(List.of(
                        stompAnswerTo("SEND\ndestination:/topic/in.1"),
                        stompAnswerTo("SEND\ndestination:/exchange/amq.topic/in.1"),
                        stompAnswerTo("SUBSCRIBE\nid:1\ndestination:/topic/#"),
                        stompAnswerTo("SUBSCRIBE\nid:1\ndestination:/exchange/amq.topic/#")))
                .allMatch(answer -> answer.startsWith("ERROR") && answer.contains("access to topic"));
    }

    @Test
    void newPermissionsHoldOnAnOpenConnectionWhoseConsumersCarryOn() throws Exception {
        Connection connection = connect();
        Channel consuming = connection.createChannel();
        String queue = consuming.queueDeclare().getQueue();
        BlockingQueue<byte[]> bodies = new LinkedBlockingQueue<>();
        consuming.basicConsume(queue, true, (tag, delivery) -> bodies.add(delivery.getBody()), tag -> {});

        broker().permit(name, "", "^amq.default$", "");

        assertThat(refusalOf(connection, channel -> channel.basicGet(queue, true)))
                .startsWith("403");
        assertThat(refusalOf(connection, channel -> channel.basicPublish("", queue, null, BODY)))
                .isNull();
        assertThat(bodies.take()).isEqualTo(BODY);
    }

    @Test
    void deletingAUserClosesTheConnection() throws Exception {
        Connection connection = connect();
        broker().delete(name);
        await().atMost(Duration.ofMinutes(1)).until(() -> !connection.isOpen());
        AMQP.Connection.Close close =
                (AMQP.Connection.Close) connection.getCloseReason().getReason();
        assertThat(close.getReplyCode()).isEqualTo(320);
        assertThat(close.getReplyText()).isEqualTo("CONNECTION_FORCED - user '" + name + "' is deleted");
    }

    @Test
    void aCertificatesSubjectIsALogin() throws Exception {
        String subject = "EMAILADDRESS=a@example.test,CN=" + name + ",OU=Tills,O=Shop\\, Inc.,C=IS";
        SSLContext tls = broker().pki().clientNamed(subject);
        assertThatThrownBy(Clients.external(broker().port("amqps"), tls)::newConnection)
                .hasMessageContaining("ACCESS_REFUSED");

        broker().add(subject);

        Connection connection = Clients.external(broker().port("amqps"), tls).newConnection();
        opened.add(connection);
        AMQP.BasicProperties signed =
                new AMQP.BasicProperties.Builder().userId(subject).build();
        assertThat(refusalOf(connection, channel -> channel.basicPublish("amq.topic", "k", signed, BODY)))
                .isNull();
        try (Stomp stomp = Stomp.connect(tls.getSocketFactory(), broker().port("stomps"), "")) {
            assertThat(stomp.read()).startsWith("CONNECTED");
        }
    }

    private Connection connect() throws Exception {
        Connection connection =
                Clients.amqp(broker().port("amqp"), name, "secret").newConnection();
        opened.add(connection);
        return connection;
    }

    private String stompAnswerTo(String head) throws IOException {
        try (Stomp stomp = Stomp.logIn(broker().port("stomp"), name, "secret")) {
            assertThat(stomp.read()).startsWith("CONNECTED");
            return stomp.send(head + "\nreceipt:r\n\n").read();
        }
    }

    /** Returns the code and text with which the action closed its channel, or null. */
    private static String refusalOf(Connection connection, Action action) throws IOException {
        Channel channel = connection.createChannel();
        try {
            action.on(channel);
            channel.basicQos(1);
            return null;
        } catch (IOException | RuntimeException e) {
            AMQP.Channel.Close close =
                    (AMQP.Channel.Close) channel.getCloseReason().getReason();
            return close.getReplyCode() + " " + close.getReplyText();
        }
    }
}
