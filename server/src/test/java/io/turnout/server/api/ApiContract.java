package io.turnout.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ShutdownSignalException;
import io.turnout.management.definitions.TopologyJson;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Turnout and RabbitMQ's management plugin both answer. */
abstract class ApiContract {
    abstract Api api();

    abstract int amqpPort();

    @ParameterizedTest
    @ValueSource(strings = {"topology", "messages", "listing", "accounts", "permissions", "health"})
    void answersAsTheScriptSays(String name) throws IOException {
        run(name);
    }

    @Test
    void whatVolttronMakesAtItsStartLetsAnAgentIn() throws Exception {
        run("volttron");

        try (Connection agent = Servers.connect(amqpPort(), "v1.listener", "v1.listener", "volttron")) {
            Channel channel = agent.createChannel();
            channel.queueDeclare("v1.listener", false, true, true, null);
            channel.queueBind("v1.listener", "volttron", "v1.listener");
            CompletableFuture<byte[]> received = new CompletableFuture<>();
            channel.basicConsume(
                    "v1.listener", true, (tag, message) -> received.complete(message.getBody()), tag -> {});
            channel.basicPublish("volttron", "v1.listener", null, "hello".getBytes(UTF_8));

            assertThat(received.get()).asString(UTF_8).isEqualTo("hello");
            Script.run(api(), """
                    v1.listener GET exchanges/volttron/volttron/bindings/source -> 200 [{'destination':'v1.listener'}]
                    """);
        }
    }

    @Test
    void showsAConnectionAndClosesIt() throws Exception {
        run("watched");
        Connection connection = Servers.connect(amqpPort(), "worker", "worker", "watched");
        CompletableFuture<ShutdownSignalException> closed = new CompletableFuture<>();
        connection.addShutdownListener(closed::complete);
        Channel channel = connection.createChannel();
        channel.basicQos(2);
        channel.basicConsume("jobs", false, "hands", (tag, message) -> {}, tag -> {});
        for (int i = 0; i < 5; i++) {
            channel.basicPublish("", "jobs", null, new byte[1]);
        }

        run("connections");
        String name = TopologyJson.escape(
                api().get("vhosts/watched/connections").path(0).path("name").asText());
        Script.run(api(), """
                GET connections/NAME/channels -> 200 [{'number':1}]
                onlooker GET connections/NAME -> 401
                onlooker DELETE connections/NAME -> 401
                DELETE connections/NAME -> 204
                GET connections/NAME -> 404
                GET queues/watched/jobs -> 200 {'messages_ready':5,'messages_unacknowledged':0,'consumers':0}
                """.replace("NAME", name));
        assertThat(((AMQP.Connection.Close) closed.get().getReason()).getReplyText())
                .startsWith("CONNECTION_FORCED - Closed via management");
    }

    @Test
    void deletingAVirtualHostClosesItsConnections() throws Exception {
        api().call("PUT", "vhosts/doomed", "");
        CompletableFuture<ShutdownSignalException> closed = new CompletableFuture<>();
        Servers.connect(amqpPort(), "guest", "guest", "doomed").addShutdownListener(closed::complete);

        api().call("DELETE", "vhosts/doomed", "");

        assertThat(closed.get()).hasMessageContaining("reply-code=320");
    }

    private void run(String name) throws IOException {
        try (InputStream script = ApiContract.class.getResourceAsStream(name + ".txt")) {
            Script.run(api(), new String(script.readAllBytes(), UTF_8));
        }
    }
}
