package io.turnout.transport.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.impl.AMQImpl;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PublishingTest extends Contract {
    private static final Map<String, Object> HOLDS_ONE = Map.of("x-max-length", 1, "x-overflow", "reject-publish");

    @Test
    void everyPublishIsConfirmedAndArrivesInOrder() throws Exception {
        String queue = queue();
        List<String> bodies =
                IntStream.range(0, 500).mapToObj(Integer::toString).toList();
        channel.confirmSelect();

        send(queue, bodies.toArray(String[]::new));

        assertThat(channel.waitForConfirms(PATIENCE_SECONDS * 1000)).isTrue();
        assertThat(drain(queue)).isEqualTo(bodies);
    }

    @Test
    void aReturnComesBeforeItsConfirm() throws Exception {
        RawClient client = raw().send(1, new AMQImpl.Confirm.Select(true))
                .send(1, new AMQImpl.Basic.Publish(0, "amq.direct", "nowhere", true, false))
                .content(1, properties().type("t").build(), new byte[] {7});

        RawClient.Incoming returned = client.read();
        assertThat(returned.method()).isEqualTo(new AMQImpl.Basic.Return(312, "NO_ROUTE", "amq.direct", "nowhere"));
        assertThat(returned.properties().getType()).isEqualTo("t");
        assertThat(returned.body()).containsExactly(7);
        assertThat(client.expect(AMQP.Basic.Ack.class).getDeliveryTag()).isEqualTo(1);
    }

    @Test
    void aFullQueueNacks() throws Exception {
        String queue = queue(HOLDS_ONE);
        channel.confirmSelect();

        send(queue, "kept", "refused");

        assertThat(channel.waitForConfirms(PATIENCE_SECONDS * 1000)).isFalse();
        assertThat(drain(queue)).containsExactly("kept");
    }

    @Test
    void aTransactionHoldsPublishesAndAcksUntilItsCommit() throws Exception {
        String queue = queue();
        channel.txSelect();
        send(queue, "dropped");
        channel.txRollback();
        send(queue, "1", "2");
        assertThat(drain(queue)).isEmpty();
        channel.txCommit();

        channel.basicAck(channel.basicGet(queue, false).getEnvelope().getDeliveryTag(), false);
        channel.txRollback();
        channel.basicAck(channel.basicGet(queue, false).getEnvelope().getDeliveryTag(), false);
        channel.txCommit();
        channel.basicRecover();

        assertThat(drain(queue)).containsExactly("1*");
    }

    @Test
    void aCommitThatAQueueRefusesClosesTheChannel() throws Exception {
        String queue = queue(HOLDS_ONE);
        channel.txSelect();
        send(queue, "kept", "refused");

        assertThat(closureBy(channel, channel::txCommit)).isEqualTo("channel 406");
    }

    @Test
    void aCommitQueuesItsMessagesBeforeItRequeues() throws Exception {
        String queue = queue(HOLDS_ONE);
        send(queue, "old");
        long tag = channel.basicGet(queue, false).getEnvelope().getDeliveryTag();
        channel.txSelect();

        channel.basicReject(tag, true);
        send(queue, "new");
        channel.txCommit();

        BlockingQueue<Delivery> deliveries = consume(channel, queue, true);
        assertThat(List.of(text(next(deliveries)), text(next(deliveries)))).containsExactlyInAnyOrder("old", "new");
    }

    @Test
    void theModesExcludeEachOther() throws Exception {
        Channel confirmed = connection.createChannel();
        Channel transactional = connection.createChannel();
        confirmed.confirmSelect();
        transactional.txSelect();

        assertThat(closureBy(confirmed, confirmed::txSelect)).isEqualTo("channel 406");
        assertThat(closureBy(transactional, transactional::confirmSelect)).isEqualTo("channel 406");
        assertThat(closureBy(channel, channel::txCommit)).isEqualTo("channel 406");
    }

    @Test
    void aMissingExchangeClosesTheChannel() throws Exception {
        assertThat(closureBy(channel, () -> channel.basicPublish("x".repeat(255), "", null, new byte[300_000])))
                .isEqualTo("channel 404");
    }

    @Test
    void badPropertiesCloseTheChannel() throws Exception {
        for (AMQP.BasicProperties.Builder bad : List.of(
                properties().userId("someone-else"),
                properties().expiration("soon"),
                properties().expiration("-1"),
                properties().replyTo("amq.rabbitmq.reply-to"),
                properties().headers(Map.of("CC", "not-an-array")))) {
            Channel own = connection.createChannel();

            assertThat(closureBy(own, () -> own.basicPublish("", "key", bad.build(), new byte[0])))
                    .as("%s", bad.build())
                    .isEqualTo("channel 406");
        }
    }

    @Test
    void blindCopiesAreDeliveredAndHidden() throws Exception {
        String copy = queue();
        String blind = queue();

        channel.basicPublish(
                "",
                "nowhere",
                properties()
                        .headers(Map.of("CC", List.of(copy), "BCC", List.of(blind)))
                        .build(),
                null);

        assertThat(channel.basicGet(copy, true).getProps().getHeaders()).containsOnlyKeys("CC");
        assertThat(channel.basicGet(blind, true).getProps().getHeaders()).containsOnlyKeys("CC");
    }
}
