package io.turnout.server.security;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ShutdownSignalException;
import io.turnout.server.Endpoint;
import io.turnout.server.TurnoutServer;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsumerTimeoutTest {

    @Test
    void theConfiguredTimeoutClosesAnAmqpChannelAndSparesAStompSubscriber(@TempDir Path directory) throws Exception {
        try (TurnoutServer server = Clients.serve(directory, "limits.consumer-timeout = '50ms'");
                Clients.Stomp stomp =
                        Clients.Stomp.logIn(server.address(Endpoint.STOMP).getPort(), "guest", "guest");
                Connection connection = Clients.amqp(
                                server.address(Endpoint.AMQP).getPort(), "guest", "guest")
                        .newConnection()) {
            assertThat(stomp.read()).startsWith("CONNECTED");
            stomp.send("SUBSCRIBE\nid:1\ndestination:/queue/held\nack:client\n\n")
                    .send("SEND\ndestination:/queue/held\n\njob");
            assertThat(stomp.read()).startsWith("MESSAGE");
            Channel channel = connection.createChannel();
            CompletableFuture<ShutdownSignalException> closure = new CompletableFuture<>();
            channel.addShutdownListener(closure::complete);
            channel.queueDeclare("q", false, false, false, null);
            channel.basicPublish("", "q", null, new byte[0]);

            channel.basicGet("q", false);

            assertThat(closure.get(60, TimeUnit.SECONDS)).hasMessageContainingAll("406", "timed out");
            assertThat(stomp.send("DISCONNECT\nreceipt:r\n\n").read()).startsWith("RECEIPT");
        }
    }
}
