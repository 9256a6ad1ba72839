package io.turnout.server.scale;

import static io.turnout.server.scale.FilledServer.QUEUE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.MessageProperties;
import io.turnout.server.api.Api;
import io.turnout.server.durability.Served;
import io.turnout.server.durability.SetClock;
import io.turnout.testsupport.Scale;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Backlogs and streams of millions, in a heap that does not grow with them. */
@Timeout(value = 60, unit = TimeUnit.MINUTES)
class LongBacklogsTest {
    private static final int HEAP_MIB = Scale.TIMES == 0 ? 64 : 256;

    @TempDir
    Path scratch;

    @Test
    void aBacklogThatExpiresDuringAStopArrivesWholeAsDeadLetters() throws Exception {
        int count = Scale.of(200_000, 5_900_000);
        String twoDaysAgo = SetClock.flag(Files.write(scratch.resolve("days-back"), new byte[2]));
        try (Served server = FilledServer.start(HEAP_MIB, data(), twoDaysAgo)) {
            declare(server, "dead", Map.of());
            long day = Duration.ofDays(1).toMillis();
            declare(
                    server,
                    QUEUE,
                    Map.of("x-message-ttl", day, "x-dead-letter-exchange", "", "x-dead-letter-routing-key", "dead"));
            FilledServer.fill(server, count, 16);
            assertThat(queue(server, QUEUE).get("messages_ready").asInt()).isEqualTo(count);
        }
        try (Served server = restart();
                Connection connection = server.connect()) {
            await(() -> queue(server, "dead").get("messages_ready").asInt() >= count);
            assertThat(queue(server, "dead").get("messages").asInt()).isEqualTo(count);
            assertThat(queue(server, QUEUE).get("messages").asInt()).isZero();
            Channel channel = connection.createChannel();
            for (int number = 0; number < 100; number++) {
                assertThat(FilledServer.numberOf(channel.basicGet("dead", true).getBody()))
                        .isEqualTo(number);
            }
            assertTakesPublishes(server);
        }
    }

    @Test
    void aStreamAtItsLimitBlocksNobodyBeforeOrAfterARestart() throws Exception {
        int kept = Scale.of(1_000_000, 1_000_000_000 / 64);
        int dropped = kept / 10;
        try (Served server = FilledServer.start(HEAP_MIB, data())) {
            declare(server, QUEUE, Map.of("x-queue-type", "stream", "x-max-length-bytes", 64L * kept));
            FilledServer.fill(server, kept + dropped, 64);
            assertTakesPublishes(server);
        }
        try (Served server = restart();
                Connection connection = server.connect()) {
            assertTakesPublishes(server);
            await(() -> queue(server, QUEUE).get("messages").asInt() <= kept); // the excess is dropped in slices
            assertThat(queue(server, QUEUE).get("messages").asInt()).isEqualTo(kept);
            for (int offset : new int[] {kept + dropped - 1, 0, kept / 2}) {
                CompletableFuture<Delivery> first = new CompletableFuture<>();
                Channel channel = connection.createChannel();
                channel.basicQos(1);
                channel.basicConsume(
                        QUEUE, false, Map.of("x-stream-offset", offset), (tag, any) -> first.complete(any), tag -> {});
                assertThat(FilledServer.numberOf(first.get().getBody())).isEqualTo(Math.max(offset, dropped));
            }
        }
    }

    @Test
    void deliveriesPauseForConsumersWithAHugePrefetchAndGoOnWhenTheyAcknowledge() throws Exception {
        int count = Scale.of(400_000, 5_000_000);
        int toRead = Math.min(count, 5_000_000);
        try (Served server = FilledServer.start(HEAP_MIB, data())) {
            declare(server, QUEUE, Map.of());
            FilledServer.fill(server, count, 16);
            Hoarders hoarders = new Hoarders(server, Scale.of(80, 80), count);
            await(
                    () -> { // until nothing has come for a while
                        int before = hoarders.received.get();
                        Thread.sleep(500);
                        return before > 0
                                && queue(server, QUEUE)
                                                .get("messages_unacknowledged")
                                                .asInt()
                                        == before;
                    });
            JsonNode paused = queue(server, QUEUE);
            assertThat(paused.get("messages_ready").asInt()).isGreaterThan(count / 4);
            assertThat(paused.get("messages").asInt()).isEqualTo(count);
            assertTakesPublishes(server);

            hoarders.startAcknowledging();
            await(() -> hoarders.received.get() >= toRead);
            assertThat(hoarders.repeats).hasValue(0);
            hoarders.close();
            await(() -> queue(server, QUEUE).get("consumers").asInt() == 0);
            await(() -> queue(server, QUEUE).get("messages_unacknowledged").asInt() == 0);
            JsonNode left = queue(server, QUEUE);
            assertThat(left.get("messages_ready").asInt()
                            + left.at("/message_stats/ack").asInt())
                    .isEqualTo(count);
        }
    }

    /** Consumers with the largest prefetch, which at first acknowledge nothing. */
    private static final class Hoarders {
        final AtomicInteger received = new AtomicInteger();
        final AtomicInteger repeats = new AtomicInteger();
        private final AtomicBoolean acknowledging = new AtomicBoolean();
        private final List<Channel> channels = new ArrayList<>();

        Hoarders(Served server, int consumers, int messages) throws Exception {
            AtomicIntegerArray seen = new AtomicIntegerArray(messages);
            Connection connection = null;
            for (int i = 0; i < consumers; i++) {
                connection = i % 10 == 0 ? server.connect() : connection;
                Channel channel = connection.createChannel();
                channels.add(channel);
                channel.basicQos(65_535);
                channel.basicConsume(
                        QUEUE,
                        (tag, delivery) -> {
                            repeats.addAndGet(seen.getAndSet(FilledServer.numberOf(delivery.getBody()), 1));
                            received.incrementAndGet();
                            if (acknowledging.get() && delivery.getEnvelope().getDeliveryTag() % 256 == 0) {
                                acknowledgeAll(channel);
                            }
                        },
                        tag -> {});
            }
        }

        void startAcknowledging() throws IOException {
            acknowledging.set(true);
            for (Channel channel : channels) {
                acknowledgeAll(channel);
            }
        }

        void close() {
            channels.forEach(channel -> channel.getConnection().abort(0));
        }

        private static void acknowledgeAll(Channel channel) throws IOException {
            channel.basicAck(0, true);
        }
    }

    private Path data() {
        return scratch.resolve("data");
    }

    /** The last server was killed. */
    private Served restart() {
        return new Served(
                SmallHeap.turnout(HEAP_MIB, "serve", "--data", data(), "--amqp=0", "--stomp=off", "--http=0"));
    }

    private static void declare(Served server, String queue, Map<String, Object> arguments) throws Exception {
        try (Connection connection = server.connect()) {
            connection.createChannel().queueDeclare(queue, true, false, false, arguments);
        }
    }

    private static JsonNode queue(Served server, String name) {
        return Api.guest(server.port("http")).get("queues/%2F/" + name);
    }

    private static void assertTakesPublishes(Served server) throws Exception {
        declare(server, "other", Map.of());
        Channel channel = server.connect().createChannel();
        channel.confirmSelect();
        for (int i = 0; i < 3; i++) { // a connection is blocked only once it has published
            channel.basicPublish("", "other", MessageProperties.PERSISTENT_BASIC, new byte[1]);
            channel.waitForConfirmsOrDie(60_000);
        }
        channel.getConnection().close();
    }

    private static void await(Callable<Boolean> condition) {
        Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .atMost(SmallHeap.PATIENCE)
                .until(condition);
    }
}
