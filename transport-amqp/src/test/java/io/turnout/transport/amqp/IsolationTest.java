package io.turnout.transport.amqp;

import static io.turnout.transport.amqp.Contract.consume;
import static io.turnout.transport.amqp.Contract.next;
import static io.turnout.transport.amqp.Contract.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.impl.AMQImpl;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

/** What keeps clients from harming or seeing each other. */
class IsolationTest {
    private static final int MESSAGES = 2_000;
    private static final byte[] BODY = new byte[10_000];

    @Test
    void aPublisherHearsThatItIsBlockedWhileConsumersDrain() throws Exception {
        try (TestServer server = new TestServer(0, (engine, builder) -> builder.memoryLimitBytes(1 << 20));
                Connection publisher = Contract.factory(server.port()).newConnection();
                Connection consumer = Contract.factory(server.port()).newConnection()) {
            BlockingQueue<String> news = new LinkedBlockingQueue<>();
            publisher.addBlockedListener(news::add, () -> news.add("unblocked"));
            Channel channel = publisher.createChannel();
            channel.queueDeclare("q", false, false, false, null);
            FutureTask<Void> sending = new FutureTask<>(() -> publishAll(channel, "", "q"));
            new Thread(sending).start();

            assertThat(next(news)).isEqualTo("low on memory");

            takeAll(consume(consumer.createChannel(), "q", true));
            assertThat(next(news)).isEqualTo("unblocked");
            sending.get();
        }
    }

    @Test
    void aConsumerThatStopsReadingHoldsUpNoOther() throws Exception {
        try (TestServer server = new TestServer();
                RawClient stalled = new RawClient(server.port()).open(4096, 0);
                Connection connection = Contract.factory(server.port()).newConnection()) {
            Channel channel = connection.createChannel();
            String slow =
                    channel.queueDeclare("slow", false, false, false, null).getQueue();
            String fast = channel.queueDeclare().getQueue();
            channel.queueBind(slow, "amq.fanout", "");
            channel.queueBind(fast, "amq.fanout", "");
            stalled.send(1, new AMQImpl.Basic.Consume(0, slow, "c", false, true, false, false, null))
                    .read();
            BlockingQueue<Delivery> deliveries = consume(channel, fast, true);

            publishAll(channel, "amq.fanout", "");

            takeAll(deliveries);
            assertThat(channel.messageCount(slow)).isPositive();
            for (int index = 0; index < MESSAGES; index++) {
                assertThat(stalled.read().body()).hasSameSizeAs(BODY);
            }
        }
    }

    @Test
    void virtualHostsShareNoQueue() throws Exception {
        try (TestServer server = new TestServer(0, (engine, builder) -> engine.virtualHost("other"))) {
            ConnectionFactory elsewhere = Contract.factory(server.port());
            elsewhere.setVirtualHost("other");
            try (Connection first = Contract.factory(server.port()).newConnection();
                    Connection second = elsewhere.newConnection()) {
                Channel here = first.createChannel();
                Channel there = second.createChannel();
                here.queueDeclare("q", false, false, false, null);
                there.queueDeclare("q", true, false, false, null);

                there.basicPublish("", "q", null, "there".getBytes(UTF_8));

                assertThat(text(next(consume(there, "q", true)))).isEqualTo("there");
                assertThat(here.basicGet("q", true)).isNull();
            }
        }
    }

    private static Void publishAll(Channel channel, String exchange, String key) throws Exception {
        for (int index = 0; index < MESSAGES; index++) {
            channel.basicPublish(exchange, key, null, BODY);
        }
        return null;
    }

    private static void takeAll(BlockingQueue<Delivery> deliveries) throws InterruptedException {
        for (int index = 0; index < MESSAGES; index++) {
            assertThat(next(deliveries).getBody()).hasSameSizeAs(BODY);
        }
    }
}
