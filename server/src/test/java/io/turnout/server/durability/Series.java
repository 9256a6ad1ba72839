package io.turnout.server.durability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.MessageProperties;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;

/** Small numbered messages: those that were confirmed, and those that have arrived. Safe for any thread. */
final class Series {
    private static final int WINDOW = 5;

    private final String name;
    private final AtomicLong next = new AtomicLong();
    private final Set<Long> confirmed = ConcurrentHashMap.newKeySet();
    private final Set<Long> arrived = new LinkedHashSet<>();

    Series(String name) {
        this.name = name;
    }

    long take() {
        return next.getAndIncrement();
    }

    byte[] body(long number) {
        return (name + " " + number).getBytes(UTF_8);
    }

    void onConfirmed(long number) {
        confirmed.add(number);
    }

    /** Publishes a few persistent messages on a channel in confirm mode, and waits for their confirms. */
    void publishSome(Channel channel, String exchange, String key) throws Exception {
        List<Long> window = Stream.generate(this::take).limit(WINDOW).toList();
        for (long number : window) {
            channel.basicPublish(exchange, key, MessageProperties.MINIMAL_PERSISTENT_BASIC, body(number));
        }
        assertThat(channel.waitForConfirms(90_000)).as("nothing is refused").isTrue();
        confirmed.addAll(window);
    }

    /** Notes an arrival. One that was altered counts as lost. */
    synchronized void onArrived(byte[] body) {
        String text = new String(body, UTF_8);
        if (text.matches(name + " \\d+")) {
            arrived.add(Long.valueOf(text.substring(name.length() + 1)));
        }
    }

    /** Takes as many messages as a queue holds now. */
    void readBacklog(Channel channel, String queue) throws IOException {
        for (long left = channel.messageCount(queue); left > 0; left--) {
            GetResponse message = channel.basicGet(queue, false);
            onArrived(message.getBody());
            channel.basicAck(message.getEnvelope().getDeliveryTag(), false);
        }
    }

    int confirmed() {
        return confirmed.size();
    }

    synchronized int arrived() {
        return arrived.size();
    }

    /** Reads a queue until all that were confirmed have arrived. */
    void readAll(Channel channel, String queue) {
        awaitOrGiveUp(() -> {
            readBacklog(channel, queue);
            return lost().isEmpty();
        });
    }

    void awaitAll() {
        awaitOrGiveUp(() -> lost().isEmpty());
    }

    private void awaitOrGiveUp(Callable<Boolean> allArrived) {
        try {
            Served.await(allArrived);
        } catch (ConditionTimeoutException e) {
            // The checks name what is missing.
        }
    }

    void checkNoneLost() {
        List<Long> lost = lost();
        assertThat(lost.size())
                .as("confirmed and lost of %s, starting with %s", this, lost.subList(0, Math.min(10, lost.size())))
                .isZero();
    }

    synchronized void checkOrder() {
        assertThat(List.copyOf(arrived)).as("first arrivals: %s", name).isSorted();
    }

    private synchronized List<Long> lost() {
        return confirmed.stream()
                .filter(number -> !arrived.contains(number))
                .sorted()
                .toList();
    }

    @Override
    public String toString() {
        return name + " " + confirmed();
    }
}
