package io.turnout.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;

/** An AMQP client of either end of a bridge. */
final class Client implements AutoCloseable {
    final Channel channel;

    Client(int port) throws IOException, TimeoutException {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        factory.setPort(port);
        factory.setAutomaticRecoveryEnabled(false);
        channel = factory.newConnection().createChannel();
        channel.confirmSelect();
    }

    static Map<String, Object> refusingAbove(int length) {
        return Map.of("x-max-length", length, "x-overflow", "reject-publish");
    }

    /** Returns the name of an inbound queue of the bridge that has run on this journal. */
    static String queueOf(Path journal, String suffix) throws IOException {
        return "turnout." + Files.readString(journal.resolve("bridge.bridge")).split(" ", 2)[0] + "." + suffix;
    }

    void declare(String queue, Map<String, Object> arguments, String pattern) throws IOException {
        channel.queueDeclare(queue, true, false, false, arguments);
        channel.queueBind(queue, "amq.topic", pattern);
    }

    void publish(String key, List<String> bodies) throws IOException, InterruptedException {
        for (String body : bodies) {
            channel.basicPublish("amq.topic", key, MessageProperties.MINIMAL_PERSISTENT_BASIC, body.getBytes(UTF_8));
        }
        channel.waitForConfirmsOrDie();
    }

    /** Consumes a queue until this number has come, and returns the bodies. */
    List<String> readThrough(String queue, int last) throws IOException {
        Queue<String> bodies = new ConcurrentLinkedQueue<>();
        channel.basicConsume(
                queue, true, (tag, message) -> bodies.add(new String(message.getBody(), UTF_8)), tag -> {});
        Site.eventually(() -> bodies.contains(Integer.toString(last)));
        return List.copyOf(bodies);
    }

    @Override
    public void close() {
        channel.getConnection().abort();
    }
}
