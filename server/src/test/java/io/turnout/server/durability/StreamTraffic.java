package io.turnout.server.durability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;

/** A stream, and a reader that resumes after the last offset which it was shown. */
final class StreamTraffic extends Traffic {
    private static final String STREAM = "stream";
    private static final String OFFSET = "x-stream-offset";

    private final NavigableMap<Long, String> shown = new ConcurrentSkipListMap<>();
    private final Queue<String> reused = new ConcurrentLinkedQueue<>();

    StreamTraffic() {
        super(STREAM);
    }

    @Override
    void run(Served server, Load load) throws Exception {
        Connection connection = server.connect();
        Channel channel = connection.createChannel();
        channel.queueDeclare(STREAM, true, false, false, Map.of("x-queue-type", "stream"));
        channel.confirmSelect();
        series.publishSome(channel, "", STREAM); // first, so that these would take any offsets that were given up
        resume(connection);
        while (!load.isStopping()) {
            series.publishSome(channel, "", STREAM);
        }
    }

    private void resume(Connection connection) throws IOException {
        read(connection, shown.isEmpty() ? 0 : shown.lastKey() + 1, (offset, body) -> {
            onShown(offset, body);
            series.onArrived(body);
        });
    }

    private void onShown(long offset, byte[] body) {
        String now = new String(body, UTF_8);
        String before = shown.putIfAbsent(offset, now);
        if (before != null && !before.equals(now)) {
            reused.add(offset + " named " + before + ", and then " + now);
        }
    }

    private static void read(Connection connection, long from, BiConsumer<Long, byte[]> reader) throws IOException {
        Channel channel = connection.createChannel();
        channel.basicQos(200);
        channel.basicConsume(
                STREAM,
                false,
                Map.of(OFFSET, from),
                (tag, message) -> {
                    reader.accept((Long) message.getProperties().getHeaders().get(OFFSET), message.getBody());
                    channel.basicAck(message.getEnvelope().getDeliveryTag(), false);
                },
                tag -> {});
    }

    @Override
    int progress() {
        return series.arrived();
    }

    /** Resumes once more, and then reads the whole stream again, to compare. */
    @Override
    void finish(Served server) throws Exception {
        try (Connection connection = server.connect()) {
            Channel channel = connection.createChannel();
            channel.confirmSelect();
            series.publishSome(channel, "", STREAM);
            resume(connection);
            series.awaitAll();

            NavigableMap<Long, byte[]> again = new ConcurrentSkipListMap<>();
            read(connection, 0, again::put);
            Served.await(() -> again.containsKey(shown.lastKey()));
            assertThat(again.keySet()).as("the stream's offsets").isEqualTo(shown.keySet());
            again.forEach(this::onShown);
        }
    }

    @Override
    void check() {
        assertThat(reused.peek())
                .as("the first of %d offsets that named two messages", reused.size())
                .isNull();
        super.check();
    }
}
