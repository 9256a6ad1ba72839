package io.turnout.server.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import io.turnout.server.durability.Served;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/**
 * Messages on their way through the {@linkplain Spec#lossless lossless chain} when the server is killed. No model knows how far
 * each has come, so the chain is emptied after the restart, and what was in it is held to the promises.
 */
final class InterruptedTraffic {
    private final Node node;
    private final Map<Integer, Message> allowed = new HashMap<>();
    private final Set<Integer> required = new HashSet<>();
    /** Each message is in one queue, once. */
    private final Set<Integer> dead = ConcurrentHashMap.newKeySet();

    private final Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();
    private final Confirms confirms;

    /** Returns once some of the messages are confirmed. The source's are rejected, and the target's acknowledged. */
    InterruptedTraffic(Node node, List<ModelQueue> chain, List<Message> messages, int confirmsToAwait)
            throws IOException {
        this.node = node;
        chain.stream()
                .flatMap(queue -> queue.entries().stream())
                .filter(entry -> entry.outlastsRestart)
                .forEach(entry -> allowed.put(entry.message.id(), entry.message));
        required.addAll(allowed.keySet());
        chain.get(0).deadLetters.forEach(entry -> dead.add(entry.message.id()));
        consume("source", false, delivery -> dead.add(Message.idOf(delivery.getBody())));
        consume("target", true, delivery -> acknowledged.add(Message.idOf(delivery.getBody())));
        confirms = new Confirms(node.newPublisher());
        for (Message message : messages) {
            allowed.put(message.id(), message);
            confirms.publish("", "source", message);
        }
        Served.await(() -> confirms.confirmed.size() >= confirmsToAwait);
    }

    void audit() throws Exception {
        ConcurrentLinkedQueue<Delivery> found = new ConcurrentLinkedQueue<>();
        List<Channel> channels = List.of(consume("source", true, found::add), consume("target", true, found::add));
        node.await(Map.of("queue_ready source", 0L, "queue_unacked source", 0L));
        Served.await(() -> node.waitingLetters("source") == 0);
        node.await(Map.of("queue_ready target", 0L, "queue_unacked target", 0L));
        for (Channel channel : channels) {
            channel.close();
        }

        Map<Integer, Integer> times = new HashMap<>();
        for (Delivery delivery : found) {
            int id = Message.idOf(delivery.getBody());
            assertThat(allowed.containsKey(id)
                            && Arrays.equals(delivery.getBody(), allowed.get(id).body()))
                    .as("message %d was in the chain, with this body", id)
                    .isTrue();
            assertThat(times.merge(id, 1, Integer::sum)).as("copies of %d", id).isOne();
            assertThat(delivery.getEnvelope().isRedeliver() || dead.contains(id))
                    .as("message %d is marked as redelivered", id)
                    .isTrue();
        }
        required.addAll(confirms.confirmed);
        required.removeIf(id -> acknowledged.contains(id) || times.containsKey(id));
        assertThat(required).as("confirmed messages that were lost").isEmpty();
    }

    private Channel consume(String queue, boolean acknowledges, Consumer<Delivery> before) throws IOException {
        Channel channel = node.newChannel();
        channel.basicQos(30);
        channel.basicConsume(
                queue,
                (tag, delivery) -> {
                    before.accept(delivery);
                    if (acknowledges) {
                        channel.basicAck(delivery.getEnvelope().getDeliveryTag(), false);
                    } else {
                        channel.basicReject(delivery.getEnvelope().getDeliveryTag(), false);
                    }
                },
                tag -> {});
        return channel;
    }
}
