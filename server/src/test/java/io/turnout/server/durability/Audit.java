package io.turnout.server.durability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;

/** Keeps account of what was confirmed and what was received, over any number of a server's lives. */
final class Audit {
    private static final String END = "end";

    private record Received(String queue, Numbered from, long number, boolean intact, boolean redelivered) {}

    final Numbered amqp = new Numbered("amqp");
    final Numbered stomp = new Numbered("stomp");

    private final ConcurrentLinkedQueue<Received> received = new ConcurrentLinkedQueue<>();
    private final Set<String> ended = ConcurrentHashMap.newKeySet();
    private int lives;

    /** Returns the queues to read in the life that starts. */
    List<String> startLife() {
        lives++;
        amqp.startLife(lives);
        stomp.startLife(lives);
        return List.of(Numbered.BUSY, Numbered.lateQueue(lives - 1));
    }

    int confirmed() {
        return amqp.confirmed.size() + stomp.confirmed.size();
    }

    void consume(Channel channel, String queue) throws IOException {
        channel.basicQos(200);
        channel.basicConsume(
                queue,
                false,
                (tag, message) -> {
                    note(
                            queue,
                            new String(message.getBody(), UTF_8),
                            message.getEnvelope().isRedeliver());
                    channel.basicAck(message.getEnvelope().getDeliveryTag(), false);
                },
                tag -> {});
    }

    /** Reads every queue to its end. */
    void drain(Served server) throws IOException, TimeoutException {
        try (Connection connection = server.connect()) {
            Channel channel = connection.createChannel();
            ended.clear();
            for (String queue : Numbered.QUEUES) {
                if (channel.consumerCount(queue) == 0) { // between two, the order could not be told
                    consume(channel, queue);
                }
                channel.basicPublish("", queue, null, END.getBytes(UTF_8));
            }
            Served.await(() -> ended.containsAll(Numbered.QUEUES));
        }
    }

    /** Fails if a message was altered, out of order or repeated unmarked. Returns the confirmed that never came. */
    List<String> check() {
        List<String> lost = new ArrayList<>();
        for (Numbered from : List.of(amqp, stomp)) {
            Set<Long> seen = new HashSet<>();
            Map<String, Long> newest = new HashMap<>();
            received.stream().filter(message -> message.from().equals(from)).forEach(message -> {
                boolean inOrder = seen.add(message.number())
                        ? newest.merge(message.queue(), message.number(), Math::max) == message.number()
                        : message.redelivered();
                assertThat(message.intact()).as("%s is as it was sent", message).isTrue();
                assertThat(inOrder)
                        .as("%s is in order, or marked as a repeat", message)
                        .isTrue();
            });
            assertThat(seen).as("received from %s", from.name).isNotEmpty();
            from.confirmed.stream()
                    .filter(number -> !seen.contains(number))
                    .sorted()
                    .forEach(number -> lost.add(from.name + " " + number + " of " + Numbered.queueOf(number)));
        }
        return lost;
    }

    private void note(String queue, String body, boolean redelivered) {
        if (body.equals(END)) {
            ended.add(queue);
            return;
        }
        Numbered from = body.startsWith(amqp.name) ? amqp : stomp;
        long number = body.matches("(?s)\\w+ \\d+ .*") ? Long.parseLong(body.split(" ", 3)[1]) : 0;
        boolean intact = body.equals(from.body(number)) && queue.equals(Numbered.queueOf(number));
        received.add(new Received(queue, from, number, intact, redelivered));
    }
}
