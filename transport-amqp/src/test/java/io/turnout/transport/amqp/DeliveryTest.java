package io.turnout.transport.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.impl.AMQImpl;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class DeliveryTest extends Contract {
    @Test
    void tagZeroWithMultipleSettlesEverythingOrNothing() throws Exception {
        String queue = queue();
        channel.basicAck(0, true);
        send(queue, "1", "2");
        channel.basicGet(queue, false);
        channel.basicGet(queue, false);

        channel.basicAck(0, true);
        channel.basicRecover();

        assertThat(drain(queue)).isEmpty();
    }

    @Test
    void aRepeatedAckClosesTheChannelAndReturnsOnlyTheRest() throws Exception {
        String queue = queue();
        send(queue, "1", "2", "3");
        Channel consumer = connection.createChannel();
        BlockingQueue<Delivery> deliveries = consume(consumer, queue, false);
        assertThat(List.of(text(next(deliveries)), text(next(deliveries)), text(next(deliveries))))
                .containsExactly("1", "2", "3");

        consumer.basicAck(2, true);
        assertThat(closureBy(consumer, () -> consumer.basicAck(2, true))).isEqualTo("channel 406");

        BlockingQueue<Delivery> rest = consume(channel, queue, true);
        assertThat(text(next(rest))).isEqualTo("3");
        send(queue, "end");
        assertThat(text(next(rest))).isEqualTo("end");
    }

    @Test
    void aRequeuedMessageComesNext() throws Exception {
        String queue = queue();
        send(queue, "A", "B", "C");
        channel.basicQos(1);
        BlockingQueue<Delivery> deliveries = consume(channel, queue, false);

        channel.basicNack(next(deliveries).getEnvelope().getDeliveryTag(), false, true);

        Delivery again = next(deliveries);
        assertThat(text(again)).isEqualTo("A");
        assertThat(again.getEnvelope().isRedeliver()).isTrue();
    }

    @Test
    void aDroppedSocketRequeuesOnce() throws Exception {
        String queue = queue();
        send(queue, "held");
        try (RawClient client = raw()) {
            client.send(1, new AMQImpl.Basic.Consume(0, queue, "c", false, false, false, true, null))
                    .expect(AMQP.Basic.Deliver.class);
        }

        BlockingQueue<Delivery> deliveries = consume(channel, queue, true);
        assertThat(next(deliveries).getEnvelope().isRedeliver()).isTrue();
        send(queue, "end");
        assertThat(text(next(deliveries))).isEqualTo("end");
    }

    @Test
    void aRetryLoopWithARejectionIsNoCycle() throws Exception {
        String work = uniqueName();
        String wait =
                queue(Map.of("x-message-ttl", 10, "x-dead-letter-exchange", "", "x-dead-letter-routing-key", work));
        channel.queueDeclare(
                work, false, false, false, Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", wait));
        send(work, "job");
        BlockingQueue<Delivery> deliveries = consume(channel, work, false);

        for (int attempt = 0; attempt < 3; attempt++) {
            channel.basicReject(next(deliveries).getEnvelope().getDeliveryTag(), false);
        }

        List<?> deaths = (List<?>) next(deliveries).getProperties().getHeaders().get("x-death");
        assertThat(deaths.stream().map(Map.class::cast).map(death -> death.get("reason") + " " + death.get("count")))
                .containsExactly("expired 3", "rejected 3");
    }

    @Test
    void anExpiredMessageIsDeadLetteredWithItsOldExpiration() throws Exception {
        String dead = queue();
        String queue = queue(Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", dead));

        channel.basicPublish("", queue, properties().expiration("5").build(), new byte[0]);

        AMQP.BasicProperties got = next(consume(channel, dead, true)).getProperties();
        assertThat(got.getExpiration()).isNull();
        assertThat(((Map<?, ?>) ((List<?>) got.getHeaders().get("x-death")).get(0)).get("original-expiration"))
                .hasToString("5");
    }

    @Test
    void deletingAMissingQueueSucceeds() throws Exception {
        assertThat(channel.queueDelete(uniqueName()).getMessageCount()).isZero();
    }

    @Test
    void deletingAQueueCancelsItsConsumerAndFreesTheTag() throws Exception {
        String queue = queue();
        BlockingQueue<String> cancelled = new LinkedBlockingQueue<>();
        channel.basicConsume(queue, true, "tag", (tag, delivery) -> {}, cancelled::add);

        channel.queueDelete(queue);

        assertThat(next(cancelled)).isEqualTo("tag");
        assertThat(channel.basicConsume(queue(), true, "tag", (tag, delivery) -> {}, cancelled::add))
                .isEqualTo("tag");
    }

    @Test
    void aConsumerTagCannotBeUsedTwice() throws Exception {
        var consume = new AMQImpl.Basic.Consume(0, queue(), "tag", false, true, false, true, null);

        RawClient client = raw().send(1, consume).send(1, consume);

        assertThat(client.expect(AMQP.Connection.Close.class).getReplyCode()).isEqualTo(530);
    }

    @Test
    void anExclusiveQueueIsClosedToOtherConnections() throws Exception {
        String queue = channel.queueDeclare().getQueue();
        Channel other = connect(factory(port)).createChannel();

        assertThat(queue).startsWith("amq.gen-");
        assertThat(closureBy(other, () -> other.basicGet(queue, true))).isEqualTo("channel 405");
    }

    @Test
    void anExclusiveQueueMayBeDeclaredAgainAsDurable() throws Exception {
        String name =
                channel.queueDeclare(uniqueName(), false, true, false, null).getQueue();

        assertThat(channel.queueDeclare(name, true, true, false, null).getQueue())
                .isEqualTo(name);
    }

    @Test
    void aPrefetchPerConsumerLiftsTheChannels() throws Exception {
        String queue = queue();
        send(queue, "1", "2");
        channel.basicQos(1, true);
        BlockingQueue<Delivery> deliveries = consume(channel, queue, false);
        assertThat(text(next(deliveries))).isEqualTo("1");

        channel.basicQos(5, false);

        assertThat(text(next(deliveries))).isEqualTo("2");
    }

    @Test
    void theWaitingConsumerOfHighestPriorityBecomesTheSingleActiveOne() throws Exception {
        String queue = queue(Map.of("x-single-active-consumer", true));
        BlockingQueue<String> served = new LinkedBlockingQueue<>();
        for (int priority : List.of(0, 1, 5, 2)) {
            channel.basicConsume(
                    queue,
                    true,
                    "p" + priority,
                    false,
                    false,
                    Map.of("x-priority", priority),
                    (tag, delivery) -> served.add(tag),
                    tag -> {});
        }
        send(queue, "first");
        assertThat(next(served)).isEqualTo("p0");

        channel.basicCancel("p0");
        send(queue, "second");

        assertThat(next(served)).isEqualTo("p5");
    }

    @Test
    void directReplyToAnswersTheAskingChannel() throws Exception {
        String requests = queue();
        Channel asker = connect(factory(port)).createChannel();
        BlockingQueue<Delivery> replies = consume(asker, "amq.rabbitmq.reply-to", true);

        asker.basicPublish(
                "", requests, properties().replyTo("amq.rabbitmq.reply-to").build(), "ping".getBytes(UTF_8));
        send(next(consume(channel, requests, true)).getProperties().getReplyTo(), "pong");

        assertThat(text(next(replies))).isEqualTo("pong");
    }
}
