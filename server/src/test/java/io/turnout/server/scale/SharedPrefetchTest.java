package io.turnout.server.scale;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Envelope;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.server.api.Servers;
import io.turnout.testsupport.Scale;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class SharedPrefetchTest {
    @Test
    void aChannelsPrefetchIsSharedEvenlyAmongFullQueues() throws Exception {
        int share = Scale.of(300, 300);
        List<String> queues = List.of("a", "b", "c");
        try (TurnoutServer server = Servers.start(new ServerSettings().inMemory());
                Connection connection = Servers.connect(Servers.amqpPort(server), "guest", "guest", "/")) {
            Channel channel = connection.createChannel();
            channel.basicQos(5, true);
            BlockingQueue<Envelope> inbox = new LinkedBlockingQueue<>();
            for (String queue : queues) {
                channel.queueDeclare(queue, false, false, false, Map.of());
                for (int i = 0; i < 4 * share; i++) {
                    channel.basicPublish("", queue, null, new byte[0]);
                }
                channel.basicConsume(queue, (tag, delivery) -> inbox.add(delivery.getEnvelope()), tag -> {});
            }
            Map<String, Integer> deliveries = new TreeMap<>();
            for (int i = 0; i < 3 * share; i++) {
                Envelope next = inbox.take();
                deliveries.merge(next.getRoutingKey(), 1, Integer::sum);
                channel.basicAck(next.getDeliveryTag(), false);
            }
            assertThat(deliveries).containsOnlyKeys(queues);
            assertThat(deliveries.values())
                    .allSatisfy(count -> assertThat(count).isBetween(share - 10, share + 10));
        }
    }
}
