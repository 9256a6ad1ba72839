package io.turnout.server.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.turnout.server.Endpoint;
import io.turnout.server.TurnoutServer;
import io.turnout.server.security.Clients.Stomp;
import java.io.IOException;
import java.nio.file.Path;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LimitsTest {
    private TurnoutServer server;
    private Connection connection;
    private Channel channel;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        server = Clients.serve(directory, """
                [limits]
                channels = 9
                queues = 2
                exchanges = 1
                bindings = 1
                consumers = 1
                frame-size = "4 KiB"
                """);
        connection = guest().newConnection();
        channel = connection.createChannel();
        channel.queueDeclare("q", false, false, false, null);
    }

    @AfterEach
    void stop() {
        connection.abort();
        server.close();
    }

    @Test
    void atALimitWhatExistsCanBeDeclaredAgainAndWhatIsRemovedMakesRoom() throws IOException {
        for (int round = 0; round < 2; round++) {
            for (int again = 0; again < 2; again++) {
                channel.queueDeclare("r", false, false, false, null);
                channel.exchangeDeclare("x", "topic");
                channel.queueBind("r", "x", "a");
            }
            channel.basicConsume("r", (tag, delivery) -> {}, tag -> {});

            assertRefused("2 queues", () -> connection.createChannel().queueDeclare());
            assertRefused("1 exchanges", () -> connection.createChannel().exchangeDeclare("y", "topic"));
            assertRefused("1 bindings", () -> connection.createChannel().queueBind("q", "amq.topic", "b"));
            assertRefused("1 bindings", () -> connection.createChannel().exchangeBind("x", "amq.topic", "b"));
            assertRefused(
                    "1 consumers",
                    () -> connection.createChannel().basicConsume("q", (tag, delivery) -> {}, tag -> {}));

            channel.queueDelete("r");
            channel.exchangeDelete("x");
        }
    }

    @Test
    void aRefusedSubscriptionLeavesNothingBehind() throws IOException {
        String tag = channel.basicConsume("q", (consumer, delivery) -> {}, consumer -> {});
        assertThat(stompAnswerTo("SUBSCRIBE\nid:1\ndestination:/topic/t")).contains("limit of 1 consumers");
        channel.basicCancel(tag);
        assertThat(stompAnswerTo("SUBSCRIBE\nid:1\ndestination:/topic/a,/topic/b\ndurable:true\nauto-delete:false"))
                .contains("limit of 1 bindings");
        assertThat(stompAnswerTo("SUBSCRIBE\nid:1\ndestination:/topic/u")).startsWith("RECEIPT");
    }

    @Test
    void framesAndChannelsFollowTheSettings() throws IOException {
        assertThat(connection.getChannelMax()).isEqualTo(9);
        assertThat(connection.getFrameMax()).isEqualTo(4096);
        assertThat(stompAnswerTo("SEND\ndestination:/topic/t\nh:" + "x".repeat(4096)))
                .contains("limit of 4096 bytes");
    }

    @Test
    void aLoginHasRoomForATokenButNoMore() throws IOException {
        ConnectionFactory factory = guest();
        factory.setPassword("x".repeat(7000));
        assertThatThrownBy(factory::newConnection).hasMessageContaining("ACCESS_REFUSED");
        factory.setPassword("x".repeat(9000));
        assertThatThrownBy(factory::newConnection).hasStackTraceContaining("over the limit of 8192");
        try (Stomp stomp = Stomp.logIn(server.address(Endpoint.STOMP).getPort(), "guest", "x".repeat(9000))) {
            assertThat(stomp.read()).contains("over the limit of 8192");
        }
    }

    private ConnectionFactory guest() {
        return Clients.amqp(server.address(Endpoint.AMQP).getPort(), "guest", "guest");
    }

    private String stompAnswerTo(String head) throws IOException {
        try (Stomp stomp = Stomp.logIn(server.address(Endpoint.STOMP).getPort(), "guest", "guest")) {
            assertThat(stomp.read()).startsWith("CONNECTED");
            return stomp.send(head + "\nreceipt:r\n\n").read();
        }
    }

    private static void assertRefused(String limit, ThrowingCallable action) {
        assertThatThrownBy(action).cause().hasMessageContainingAll("406", "limit of " + limit);
    }
}
