package io.turnout.transport.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueueTypesTest extends Contract {
    @TempDir
    Path directory;

    @Override
    int startBroker() {
        return closedAfterTest(TestServer.journalledIn(directory)).port();
    }

    @Test
    void aStreamIsReadFromAnyOffsetAndThenLive() throws Exception {
        String stream = durable("stream", Map.of());
        channel.confirmSelect();
        for (String body : List.of("a", "b", "c")) {
            send(stream, body);
            channel.waitForConfirmsOrDie(); // one at a time, since to RabbitMQ "last" is the last batch
        }
        channel.basicQos(100);

        BlockingQueue<Delivery> first = from(stream, "first");
        BlockingQueue<Delivery> second = from(stream, 1);
        BlockingQueue<Delivery> last = from(stream, "last");
        BlockingQueue<Delivery> timed = from(stream, Date.from(Instant.EPOCH));
        BlockingQueue<Delivery> live = from(stream, "next");

        assertThat(read(first, 3)).isEqualTo("0a1b2c");
        assertThat(read(second, 2)).isEqualTo("1b2c");
        assertThat(read(last, 1)).isEqualTo("2c");
        assertThat(read(timed, 3)).isEqualTo("0a1b2c");
        send(stream, "d");
        for (BlockingQueue<Delivery> reader : List.of(first, second, last, timed, live)) {
            assertThat(read(reader, 1)).isEqualTo("3d");
        }
    }

    @Test
    void aQuorumQueueCountsDeliveriesUpToItsLimit() throws Exception {
        String dead = queue();
        String queue = durable(
                "quorum",
                Map.of("x-delivery-limit", 1, "x-dead-letter-exchange", "", "x-dead-letter-routing-key", dead));
        send(queue, "poison");
        BlockingQueue<Delivery> deliveries = consume(channel, queue, false);

        channel.basicReject(next(deliveries).getEnvelope().getDeliveryTag(), true);
        Delivery again = next(deliveries);
        channel.basicReject(again.getEnvelope().getDeliveryTag(), true);

        assertThat(again.getProperties().getHeaders()).containsEntry("x-delivery-count", 1L);
        assertThat(next(consume(channel, dead, true))
                        .getProperties()
                        .getHeaders()
                        .get("x-first-death-reason"))
                .hasToString("delivery_limit");
    }

    @Test
    void aQuorumQueueMustBeDurable() throws Exception {
        assertThat(closureBy(channel, () -> queue(Map.of("x-queue-type", "quorum"))))
                .isEqualTo("channel 406");
    }

    private String durable(String type, Map<String, Object> more) throws IOException {
        Map<String, Object> arguments = new HashMap<>(more);
        arguments.put("x-queue-type", type);
        return channel.queueDeclare(uniqueName(), true, false, false, arguments).getQueue();
    }

    private BlockingQueue<Delivery> from(String stream, Object offset) throws IOException {
        return consume(channel, stream, false, Map.of("x-stream-offset", offset));
    }

    private static String read(BlockingQueue<Delivery> deliveries, int count) throws InterruptedException {
        StringBuilder offsetsAndBodies = new StringBuilder();
        for (int index = 0; index < count; index++) {
            Delivery delivery = next(deliveries);
            offsetsAndBodies
                    .append(delivery.getProperties().getHeaders().get("x-stream-offset"))
                    .append(text(delivery));
        }
        return offsetsAndBodies.toString();
    }
}
