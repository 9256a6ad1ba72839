package io.turnout.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.journal.Journal;
import io.turnout.transport.amqp.Amqp;
import io.turnout.transport.common.WireServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JournalClosingTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatHandlersPublishWhileTheJournalClosesReachesDurableQueues(boolean diskIsShort) throws Exception {
        try (Engine engine = Engine.start();
                Journal journal = Journal.attach(engine, directory)) {
            try (Connection client = serveAndConnect(engine, journal)) {
                Channel channel = client.createChannel();
                channel.queueDeclare("fills", true, false, false, null);
                channel.queueBind("fills", "amq.topic", "fill");
            }
            if (diskIsShort) {
                journal.setMinFreeBytes(Long.MAX_VALUE);
            }
            Publisher publisher = engine.publisher();
            engine.subscribe("order", order -> {
                LockSupport.parkNanos(100_000);
                publisher
                        .draft("fill")
                        .properties(new PropertiesBuilder().persistent(true))
                        .publish(order.body());
            });
            for (int order = 0; order < 500; order++) {
                publisher.publish("order", new byte[1]);
            }
        }
        try (Engine engine = Engine.start();
                Connection client = serveAndConnect(engine, Journal.attach(engine, directory))) {
            assertThat(client.createChannel().messageCount("fills")).isEqualTo(500);
        }
    }

    private static Connection serveAndConnect(Engine engine, Journal journal) throws Exception {
        WireServer server = WireServer.builder(engine)
                .journal(journal)
                .listen(Amqp.protocol(), new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .start();
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost(InetAddress.getLoopbackAddress().getHostAddress());
        factory.setPort(server.address(Amqp.protocol().name()).getPort());
        return factory.newConnection();
    }
}
