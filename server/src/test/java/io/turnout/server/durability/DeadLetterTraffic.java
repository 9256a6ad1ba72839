package io.turnout.server.durability;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A chain of dead letters. Messages are rejected from a classic queue into a quorum queue, and expire from that, at
 * least once, into a short queue that is emptied only when it has filled.
 */
final class DeadLetterTraffic extends Traffic {
    private static final String REJECTING = "rejecting";
    private static final String EXPIRING = "expiring";
    private static final String SHORT = "short";
    private static final int SHORT_LENGTH = 25;
    private static final int MOST_IN_CHAIN = 4 * SHORT_LENGTH;

    private final AtomicInteger timesFull = new AtomicInteger();

    DeadLetterTraffic() {
        super("dead letters");
    }

    @Override
    void run(Served server, Load load) throws Exception {
        Connection connection = server.connect();
        Channel channel = connection.createChannel();
        declare(channel);
        rejectAll(connection.createChannel());
        load.run(() -> emptyWhenFull(connection.createChannel(), load));
        channel.confirmSelect();
        while (!load.isStopping()) {
            if (series.confirmed() - series.arrived() < MOST_IN_CHAIN) {
                series.publishSome(channel, "", REJECTING);
            } else {
                Thread.sleep(2);
            }
        }
    }

    private static void declare(Channel channel) throws IOException {
        channel.queueDeclare(
                SHORT, true, false, false, Map.of("x-max-length", SHORT_LENGTH, "x-overflow", "reject-publish"));
        channel.queueDeclare(
                EXPIRING,
                true,
                false,
                false,
                Map.ofEntries(
                        Map.entry("x-queue-type", "quorum"),
                        Map.entry("x-message-ttl", 10),
                        Map.entry("x-overflow", "reject-publish"),
                        Map.entry("x-dead-letter-strategy", "at-least-once"),
                        Map.entry("x-dead-letter-exchange", ""),
                        Map.entry("x-dead-letter-routing-key", SHORT)));
        channel.queueDeclare(
                REJECTING,
                true,
                false,
                false,
                Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", EXPIRING));
    }

    private static void rejectAll(Channel channel) throws IOException {
        channel.basicConsume(
                REJECTING,
                false,
                (tag, message) -> channel.basicReject(message.getEnvelope().getDeliveryTag(), false),
                tag -> {});
    }

    /** Waits until more are in the chain than fit at its end, and have had the time to get there. */
    private Void emptyWhenFull(Channel channel, Load load) throws IOException, InterruptedException {
        while (!load.isStopping()) {
            boolean overflowing =
                    series.confirmed() - series.arrived() > SHORT_LENGTH && channel.messageCount(SHORT) >= SHORT_LENGTH;
            Thread.sleep(overflowing ? 30 : 5);
            if (overflowing) {
                series.readBacklog(channel, SHORT);
                timesFull.incrementAndGet();
            }
        }
        return null;
    }

    /** Counts the messages that were read from the last queue, which happens only when it is full. */
    @Override
    int progress() {
        return timesFull.get() * SHORT_LENGTH;
    }

    @Override
    void finish(Served server) throws Exception {
        try (Connection connection = server.connect()) {
            rejectAll(connection.createChannel());
            series.readAll(connection.createChannel(), SHORT);
        }
    }

    /** A dead letter that is tried again may be overtaken. */
    @Override
    void check() {
        series.checkNoneLost();
    }

    @Override
    public String toString() {
        return series + " (target full " + timesFull + " times)";
    }
}
