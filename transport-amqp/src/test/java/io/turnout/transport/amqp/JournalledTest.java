package io.turnout.transport.amqp;

import static io.turnout.transport.amqp.Contract.consume;
import static io.turnout.transport.amqp.Contract.next;
import static io.turnout.transport.amqp.Contract.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.MessageProperties;
import com.rabbitmq.client.impl.AMQImpl;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the journal gives an AMQP client. */
class JournalledTest {
    private static final int WINDOW = 500;

    @TempDir
    Path directory;

    @Test
    void everyConfirmedMessageSurvivesAKillInMidStream() throws Exception {
        long confirmed = 0;
        try (Program process = serverProcess();
                RawClient client = new RawClient(
                                Integer.parseInt(process.awaitLine("port ").substring(5)))
                        .open(4096, 0)) {
            client.send(1, new AMQImpl.Exchange.Declare(0, "x", "topic", false, true, false, false, true, null))
                    .send(1, new AMQImpl.Queue.Declare(0, "q", false, true, false, false, true, null))
                    .send(1, new AMQImpl.Queue.Bind(0, "q", "x", "k.*", true, null))
                    .send(1, new AMQImpl.Confirm.Select(true));
            for (long sent = 0; confirmed < 10 * WINDOW; ) {
                for (; sent < confirmed + WINDOW; sent++) {
                    publishPersistent(client, Long.toString(sent));
                }
                confirmed = client.expect(AMQP.Basic.Ack.class).getDeliveryTag();
            }
            process.process().destroyForcibly().waitFor();
        }

        try (TestServer server = TestServer.journalledIn(directory);
                RawClient client = new RawClient(server.port()).open(4096, 0)) {
            publishPersistent(client, "end");
            client.send(1, new AMQImpl.Basic.Consume(0, "q", "c", false, true, false, true, null));
            long count = 0;
            for (String body = bodyFrom(client); !body.equals("end"); body = bodyFrom(client)) {
                assertThat(body).isEqualTo(Long.toString(count++));
            }
            assertThat(count).isGreaterThanOrEqualTo(confirmed);
        }
    }

    @Test
    void acknowledgedMessagesStayGoneAfterACleanStop() throws Exception {
        try (TestServer server = TestServer.journalledIn(directory);
                Connection connection = Contract.factory(server.port()).newConnection()) {
            Channel channel = connection.createChannel();
            channel.queueDeclare("q", true, false, false, null);
            for (String body : List.of("done", "held", "waiting")) {
                channel.basicPublish("", "q", MessageProperties.PERSISTENT_BASIC, body.getBytes(UTF_8));
            }
            channel.basicAck(channel.basicGet("q", false).getEnvelope().getDeliveryTag(), false);
            channel.basicGet("q", false);
        }

        try (TestServer server = TestServer.journalledIn(directory);
                Connection connection = Contract.factory(server.port()).newConnection()) {
            BlockingQueue<Delivery> deliveries = consume(connection.createChannel(), "q", true);
            Delivery held = next(deliveries);

            assertThat(text(held)).isEqualTo("held");
            assertThat(held.getEnvelope().isRedeliver()).isTrue();
            assertThat(text(next(deliveries))).isEqualTo("waiting");
        }
    }

    @Test
    void aNewQueueReplaysThePastThroughItsBindingsAndGoesLive() throws Exception {
        try (TestServer server = TestServer.journalledIn(directory);
                Connection connection = Contract.factory(server.port()).newConnection()) {
            Channel channel = connection.createChannel();
            channel.basicPublish("amq.topic", "a.1", null, "past".getBytes(UTF_8));
            channel.basicPublish("amq.topic", "b.1", null, "unbound".getBytes(UTF_8));
            channel.basicPublish("", "late", null, "private".getBytes(UTF_8));
            channel.queueDeclare("late", false, true, false, null);
            channel.queueBind("late", "amq.topic", "a.*");

            BlockingQueue<Delivery> deliveries = consume(channel, "late", true, Map.of("x-stream-offset", "first"));
            channel.basicPublish("amq.topic", "a.2", null, "live".getBytes(UTF_8));

            assertThat(List.of(text(next(deliveries)), text(next(deliveries)))).containsExactly("past", "live");
        }
    }

    private Program serverProcess() {
        List<Object> command =
                new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of(TestServer.class.getName(), directory));
        return Program.java(command.toArray());
    }

    private static void publishPersistent(RawClient client, String body) throws IOException {
        client.send(1, new AMQImpl.Basic.Publish(0, "x", "k.1", false, false))
                .content(1, MessageProperties.PERSISTENT_BASIC, body.getBytes(UTF_8));
    }

    private static String bodyFrom(RawClient client) throws IOException {
        return new String(client.read().body(), UTF_8);
    }
}
