package io.turnout.transport.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * The base of tests whose expectations hold for RabbitMQ too. They run on Turnout, and {@link RabbitMqAgreesTest} runs
 * them again on RabbitMQ, so none of them pins a guess.
 */
abstract class Contract {
    static final int PATIENCE_SECONDS = 30;

    private final List<AutoCloseable> opened = new ArrayList<>();
    int port;
    Connection connection;
    Channel channel;

    /** Returns the port of the broker under test. */
    int startBroker() {
        return closedAfterTest(new TestServer()).port();
    }

    @BeforeEach
    final void start() throws Exception {
        port = startBroker();
        connection = connect(factory(port));
        channel = connection.createChannel();
    }

    @AfterEach
    final void stop() throws Exception {
        for (int index = opened.size() - 1; index >= 0; index--) {
            opened.get(index).close();
        }
    }

    static ConnectionFactory factory(int port) {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        factory.setPort(port);
        factory.setAutomaticRecoveryEnabled(false);
        factory.setChannelRpcTimeout(PATIENCE_SECONDS * 1000);
        return factory;
    }

    final <T extends AutoCloseable> T closedAfterTest(T resource) {
        opened.add(resource);
        return resource;
    }

    final Connection connect(ConnectionFactory factory) throws IOException, TimeoutException {
        Connection another = factory.newConnection();
        opened.add(another::abort);
        return another;
    }

    /** Returns a client that has channel 1 open. */
    final RawClient raw() throws IOException {
        return closedAfterTest(new RawClient(port)).open(4096, 0);
    }

    static String uniqueName() {
        return UUID.randomUUID().toString();
    }

    final String queue() throws IOException {
        return queue(Map.of());
    }

    final String queue(Map<String, Object> arguments) throws IOException {
        return channel.queueDeclare(uniqueName(), false, false, false, arguments)
                .getQueue();
    }

    final void send(String queue, String... bodies) throws IOException {
        for (String body : bodies) {
            channel.basicPublish("", queue, null, body.getBytes(UTF_8));
        }
    }

    static AMQP.BasicProperties.Builder properties() {
        return new AMQP.BasicProperties.Builder();
    }

    static BlockingQueue<Delivery> consume(Channel on, String queue, boolean noAck) throws IOException {
        return consume(on, queue, noAck, Map.of());
    }

    static BlockingQueue<Delivery> consume(Channel on, String queue, boolean noAck, Map<String, Object> arguments)
            throws IOException {
        BlockingQueue<Delivery> deliveries = new LinkedBlockingQueue<>();
        on.basicConsume(queue, noAck, arguments, (tag, delivery) -> deliveries.add(delivery), tag -> {});
        return deliveries;
    }

    static <T> T next(BlockingQueue<T> arrivals) throws InterruptedException {
        T arrival = arrivals.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
        assertThat(arrival).as("the next arrival").isNotNull();
        return arrival;
    }

    static String text(Delivery delivery) {
        return new String(delivery.getBody(), UTF_8);
    }

    /** Empties a queue. The body of a redelivered message is followed by {@code *}. */
    final List<String> drain(String queue) throws IOException {
        List<String> bodies = new ArrayList<>();
        for (GetResponse got = channel.basicGet(queue, true); got != null; got = channel.basicGet(queue, true)) {
            bodies.add(new String(got.getBody(), UTF_8) + (got.getEnvelope().isRedeliver() ? "*" : ""));
        }
        return bodies;
    }

    /** Runs the action, which may be asynchronous, and returns how it closed the channel: "channel 406", for one. */
    static String closureBy(Channel on, ThrowingCallable action) throws InterruptedException {
        BlockingQueue<ShutdownSignalException> closures = new LinkedBlockingQueue<>();
        on.addShutdownListener(closures::add);
        Throwable thrown = catchThrowable(action);
        Object reason = next(closures).getReason();
        assertThat(reason).as("the close behind %s", thrown).isNotNull();
        return reason instanceof AMQP.Channel.Close close
                ? "channel " + close.getReplyCode()
                : "connection " + ((AMQP.Connection.Close) reason).getReplyCode();
    }
}
