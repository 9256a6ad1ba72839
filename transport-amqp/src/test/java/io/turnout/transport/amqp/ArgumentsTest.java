package io.turnout.transport.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Arguments that RabbitMQ 3.10 lacks or treats otherwise, so these do not run on it. */
class ArgumentsTest extends Contract {

    @Test
    void aWorkerThatHangsLosesItsChannelAndItsMessagesAreRequeued() throws Exception {
        String queue = queue(Map.of("x-consumer-timeout", 50));
        send(queue, "a", "b");
        channel.queueDeclarePassive(queue);
        Channel worker = connection.createChannel();

        assertThat(closureBy(worker, () -> consume(worker, queue, false))).isEqualTo("channel 406");

        assertThat(worker.getCloseReason()).hasMessageContaining("timed out").hasMessageContaining(queue);
        assertThat(drain(queue)).containsExactly("a*", "b*");
    }

    @Test
    void aDeliveryLimitOfMinusOneIsNoLimit() throws Exception {
        channel.queueDeclare("q", true, false, false, Map.of("x-queue-type", "quorum", "x-delivery-limit", -1));
        channel.queueDeclare("q", true, false, false, Map.of("x-queue-type", "quorum"));
        send("q", "a");

        for (int i = 0; i < 25; i++) {
            channel.basicReject(channel.basicGet("q", false).getEnvelope().getDeliveryTag(), true);
        }

        assertThat(drain("q")).containsExactly("a*");
    }

    @ParameterizedTest
    @CsvSource({"x-delayed-retry-type,all", "x-delayed-retry-min,1", "x-delayed-retry-max,1", "x-consumer-timeout,soon"
    })
    void aQueueArgumentThatCannotBeHonouredIsRefusedEvenForAQueueThatExists(String name, String value)
            throws Exception {
        Map<String, Object> arguments = Map.of("x-queue-type", "quorum", name, value);
        channel.queueDeclare("old", true, false, false, Map.of("x-queue-type", "quorum"));

        for (String queue : List.of("new", "old")) {
            assertRefused(name, () -> connection.createChannel().queueDeclare(queue, true, false, false, arguments));
        }
    }

    @ParameterizedTest
    @CsvSource({"x-credit", "x-jms-selector", "x-stream-filter", "x-consumer-timeout"})
    void aConsumerArgumentThatCannotBeHonouredIsRefused(String name) throws Exception {
        String queue = queue();

        assertRefused(name, () -> consume(channel, queue, false, Map.of(name, "text")));
    }

    @Test
    void hintsUnknownNamesAndValuesThatAskForNothingAreAccepted() throws Exception {
        Map<String, Object> arguments = Map.of(
                "x-queue-type",
                "quorum",
                "x-quorum-initial-group-size",
                3,
                "x-queue-leader-locator",
                "balanced",
                "x-max-in-memory-length",
                0,
                "x-consumer-disconnected-timeout",
                1000,
                "x-delayed-retry-type",
                "disabled",
                "x-delayed-retry-min",
                1000,
                "x-team",
                "billing");
        channel.queueDeclare("q", true, false, false, arguments);
        send("q", "a");

        assertThat(text(next(consume(channel, "q", false, Map.of("x-cancel-on-ha-failover", true)))))
                .isEqualTo("a");
    }

    @Test
    void aStreamFilterChoosesMessagesByTheirFilterValue() throws Exception {
        channel.queueDeclare("s", true, false, false, Map.of("x-queue-type", "stream"));
        sendWithFilterValue("red");
        send("s", "plain");
        sendWithFilterValue("green");
        sendWithFilterValue("blue");

        BlockingQueue<Delivery> one =
                consume(channel, "s", false, Map.of("x-stream-offset", "first", "x-stream-filter", "blue"));
        BlockingQueue<Delivery> several = consume(
                channel,
                "s",
                false,
                Map.of(
                        "x-stream-offset",
                        "first",
                        "x-stream-filter",
                        List.of("red", "blue"),
                        "x-stream-match-unfiltered",
                        true));

        assertThat(text(next(one))).isEqualTo("blue");
        assertThat(List.of(text(next(several)), text(next(several)), text(next(several))))
                .containsExactly("red", "plain", "blue");
    }

    private void sendWithFilterValue(String value) throws IOException {
        AMQP.BasicProperties properties =
                properties().headers(Map.of("x-stream-filter-value", value)).build();
        channel.basicPublish("", "s", properties, value.getBytes(UTF_8));
    }

    private static void assertRefused(String name, ThrowingCallable action) {
        assertThatThrownBy(action).cause().hasMessageContainingAll("reply-code=406", "'" + name + "'");
    }
}
