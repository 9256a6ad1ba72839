package io.turnout.transport.amqp;

import static io.turnout.transport.amqp.Contract.next;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.Method;
import com.rabbitmq.client.Recoverable;
import com.rabbitmq.client.RecoveryListener;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RecoveryTest {
    private TestServer server = new TestServer();
    private Connection connection;

    @AfterEach
    void stop() {
        connection.abort();
        server.close();
    }

    @Test
    void theJavaClientRebuildsItsTopologyOnARestartedServer() throws Exception {
        int port = server.port();
        ConnectionFactory factory = Contract.factory(port);
        factory.setAutomaticRecoveryEnabled(true);
        factory.setNetworkRecoveryInterval(100);
        connection = factory.newConnection();
        BlockingQueue<Method> closes = new LinkedBlockingQueue<>();
        connection.addShutdownListener(signal -> closes.add(signal.getReason()));
        BlockingQueue<Recoverable> recoveries = recoveriesOf(connection);
        Channel channel = connection.createChannel();
        channel.confirmSelect();
        channel.basicQos(5);
        channel.exchangeDeclare("events", "topic");
        String queue = channel.queueDeclare().getQueue();
        channel.queueBind(queue, "events", "a.#");
        BlockingQueue<Delivery> deliveries = Contract.consume(channel, queue, false);

        server.close();
        assertThat(((AMQP.Connection.Close) next(closes)).getReplyCode()).isEqualTo(320);
        server = new TestServer(port, (engine, builder) -> {});
        next(recoveries);

        channel.basicPublish("events", "a.b", null, "after".getBytes(UTF_8));
        assertThat(channel.waitForConfirms(Contract.PATIENCE_SECONDS * 1000)).isTrue();
        assertThat(Contract.text(next(deliveries))).isEqualTo("after");
    }

    private static BlockingQueue<Recoverable> recoveriesOf(Connection connection) {
        BlockingQueue<Recoverable> recoveries = new LinkedBlockingQueue<>();
        ((Recoverable) connection).addRecoveryListener(new RecoveryListener() {
            @Override
            public void handleRecovery(Recoverable recovered) {
                recoveries.add(recovered);
            }

            @Override
            public void handleRecoveryStarted(Recoverable recovering) {}
        });
        return recoveries;
    }
}
