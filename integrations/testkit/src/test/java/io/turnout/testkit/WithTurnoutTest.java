package io.turnout.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.turnout.engine.Event;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

@WithTurnout
class WithTurnoutTest {
    private static final byte[] BODY = "42".getBytes(UTF_8);
    private static final List<TestServer> STARTED = new CopyOnWriteArrayList<>();

    private final TestServer turnout;

    WithTurnoutTest(TestServer turnout) {
        this.turnout = turnout;
        STARTED.add(turnout);
    }

    @AfterAll
    static void everyServerWasStopped() {
        assertThat(STARTED)
                .allSatisfy(server -> assertThatThrownBy(
                                () -> server.engine().publisher().publish("a", BODY))
                        .isInstanceOf(IllegalStateException.class));
    }

    @Test
    void aGridAppsDPasswordIsNotRecorded() throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(turnout.amqpUri());
        try (Connection connection = factory.newConnection()) {
            Channel channel = connection.createChannel();
            channel.confirmSelect();
            channel.basicPublish("amq.topic", "pnnl.goss.token.topic", null, BODY);

            assertThatThrownBy(channel::waitForConfirms).hasMessageContaining("holds a password");
        }
        assertThat(turnout.published("#")).isEmpty();
    }

    @RepeatedTest(2)
    void eachTestHasAFreshServer(TestServer parameter) {
        assertThat(parameter).isSameAs(turnout);
        assertThat(turnout.published("#")).isEmpty();
        turnout.engine().publisher().publish("left.behind", BODY);
        assertThat(turnout.published("#")).hasSize(1);
    }

    @Test
    void showsWhatAnAmqpClientPublishedToAnyExchange() throws Exception {
        try (Connection connection = connect(turnout.amqpUri())) {
            Channel channel = connection.createChannel();
            channel.exchangeDeclare("orders", "direct");
            channel.queueDeclare("jobs", false, false, false, null);
            var properties = new AMQP.BasicProperties.Builder()
                    .headers(Map.of("attempt", 3))
                    .build();
            channel.basicPublish("orders", "order.eu.placed", properties, BODY);
            channel.basicPublish("", "jobs", null, BODY);

            Event order = turnout.awaitPublished("order.*.placed");
            assertThat(order.exchange()).isEqualTo("orders");
            assertThat(order.body().toArray()).isEqualTo(BODY);
            assertThat(order.properties().headers().getLong("attempt", 0)).isEqualTo(3);
            assertThat(turnout.awaitPublished("jobs").exchange()).isEmpty();
            assertThat(channel.basicGet("jobs", true).getBody()).isEqualTo(BODY);
        }
    }

    @Test
    void watchingDoesNotMakeAMessageRoutable() throws Exception {
        try (Connection connection = connect(turnout.amqpUri())) {
            Channel channel = connection.createChannel();
            CompletableFuture<Integer> returned = new CompletableFuture<>();
            channel.addReturnListener(message -> returned.complete(message.getReplyCode()));
            channel.basicPublish("amq.topic", "nobody.listens", true, null, BODY);
            assertThat(returned.get()).isEqualTo(AMQP.NO_ROUTE);
            assertThat(turnout.awaitPublished("nobody.#").key()).hasToString("nobody.listens");
        }
    }

    @Test
    void showsWhatAStompClientSent() throws Exception {
        try (Socket socket = new Socket(turnout.host(), turnout.stompPort())) {
            String frames = "CONNECT\naccept-version:1.2\nhost:/\nlogin:guest\npasscode:guest\n\n\0"
                    + "SEND\ndestination:/topic/a.b\n\none\0SEND\ndestination:/topic/a.c\n\ntwo\0";
            socket.getOutputStream().write(frames.getBytes(UTF_8));
            assertThat(turnout.awaitPublished("a.*", 2))
                    .extracting(event -> event.body().toString())
                    .containsExactly("one", "two");
        }
    }

    @Test
    void aWaitThatFailsListsWhatCameInstead() {
        turnout.engine().publisher().publish("order.cancelled", BODY);
        turnout.awaitPublished("#");
        assertThatThrownBy(() -> turnout.awaitPublished("order.placed", 1, Duration.ofMillis(1)))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("'order.placed'", "but 0 did", "'order.cancelled' to 'amq.topic'");
    }

    @Test
    void clearingForgetsAllThatCameBefore() {
        turnout.engine().publisher().publish("before", BODY);
        turnout.clearPublished();
        turnout.engine().publisher().publish("after", BODY);
        assertThat(turnout.published("#"))
                .extracting(event -> event.key().toString())
                .containsExactly("after");
    }

    @Test
    @WithTurnout(user = "app", password = "p@ss w:rd+/", virtualHosts = "shop")
    void takesALoginAndVirtualHosts() throws Exception {
        try (Connection connection = connect(turnout.amqpUri("shop"))) {
            connection.createChannel().basicPublish("amq.topic", "a", null, BODY);
            assertThat(turnout.awaitPublished("a").virtualHost()).isEqualTo("shop");
        }
    }

    @Nested
    class WithOneForTheClass {
        private static TestServer shared;

        @BeforeAll
        static void ask(TestServer server) {
            shared = server;
        }

        @RepeatedTest(2)
        void testsShareIt() {
            assertThat(turnout).isSameAs(shared);
            turnout.engine().publisher().publish("still.running", BODY);
        }
    }

    private static Connection connect(String uri) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(uri);
        return factory.newConnection();
    }
}
