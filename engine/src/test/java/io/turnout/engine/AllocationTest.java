package io.turnout.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.turnout.engine.properties.PropertiesBuilder;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Counts the bytes allocated by the publishing thread and all of the engine's. */
class AllocationTest {
    private static final double MOST_BYTES_PER_EVENT = 0.01;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final Engine engine = Engine.start();
    private final Publisher publisher = engine.publisher();
    private final byte[] body = new byte[64];
    private final KeyBuilder key = new KeyBuilder("plant");
    private long checksum;

    @AfterEach
    void closeEngine() {
        engine.close();
    }

    @Test
    void everyWayToPublishAndToRead() {
        IntStream.range(0, 1000).forEach(i -> engine.subscribe("plant." + i + ".*.#", event -> {}));
        Subscription reader = engine.subscribe("#", this::readAll);
        String[] texts =
                IntStream.range(0, 500).mapToObj(i -> "plant." + i + ".temp").toArray(String[]::new);
        Key resolved = publisher.resolve("plant.7.temp");
        ByteBuffer direct = ByteBuffer.allocateDirect(64);
        PropertiesBuilder properties = new PropertiesBuilder();
        assertNoGarbage(3_000_000, reader, i -> {
            switch (i % 6) {
                case 0 -> publisher.publish(texts[i % texts.length], body);
                case 1 -> publisher.publish(key.reset().word(i % 2000).word(i), body);
                case 2 -> publisher.publish(resolved, direct);
                case 3 -> {
                    Claim claim = publisher.claim("plant.é", Long.BYTES);
                    claim.body().putLong(0, i);
                    claim.commit();
                }
                case 4 ->
                    publisher
                            .draft(resolved)
                            .timeNanos(i)
                            .properties(properties.clear().type("t").header("n", i))
                            .publish(body);
                default -> {
                    try (Batch batch = publisher.batch()) {
                        batch.publish(resolved, body);
                    }
                }
            }
        });
    }

    @Test
    void mailboxesAndOtherExchanges() {
        Exchange headers = engine.exchange("amq.headers");
        engine.exchange("amq.topic").bind(headers, "#");
        CompletableFuture<Void> filled = new CompletableFuture<>();
        Subscription reader = engine.subscription()
                .bind(headers, Map.of())
                .capacity(1024)
                .start(event -> {
                    filled.join();
                    readAll(event);
                });
        // A mailbox takes its memory as it first fills, and keeps it.
        IntStream.range(0, 1025).forEach(i -> publisher.publish("fill", body));
        Fixtures.await(() -> reader.delivered() + reader.backlog() == 1025);
        filled.complete(null);
        awaitDelivered(reader, 1025);
        engine.subscription("#")
                .overflow(Overflow.KEEP_LATEST_PER_KEY)
                .capacity(64)
                .poller();
        IntStream.range(0, 2)
                .forEach(i -> engine.subscription("plant.1")
                        .groupByKey("g")
                        .capacity(1)
                        .start(event -> {}));
        assertNoGarbage(1_000_000, reader, i -> publisher.publish(key.reset().word(i % 1000), body));
    }

    @Test
    void largeBodies() {
        Subscription reader = engine.subscribe("#", event -> {});
        byte[] large = new byte[16 << 20];
        // One at a time, so that how many chunks are needed does not depend on how the threads are scheduled.
        IntConsumer publishOne = i -> {
            long before = reader.delivered();
            publisher.publish("k", large, 0, large.length >> (i % 3 * 4));
            awaitDelivered(reader, before + 1);
        };
        long garbage = garbageOf(150, reader, publishOne);
        assertThat(garbage).as("less than the smallest of the bodies").isLessThan(large.length >> 8);
    }

    private void readAll(Event event) {
        checksum += event.key().length()
                + event.word(event.wordCount() - 1).length()
                + event.body().getLong(0);
        checksum += event.sequence() + event.timeNanos() + event.headers().getLong("n", 0);
        checksum += event.endOfBatch() && event.properties().type() != null ? 1 : 0;
    }

    private void assertNoGarbage(int events, Subscription reader, IntConsumer publishOne) {
        assertThat((double) garbageOf(events, reader, publishOne) / events).isLessThan(MOST_BYTES_PER_EVENT);
        assertThat(checksum).isNotZero();
    }

    private static long garbageOf(int events, Subscription reader, IntConsumer publishOne) {
        publish(events / 2, reader, publishOne);
        long[] threads = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("turnout-") || thread.equals(Thread.currentThread()))
                .mapToLong(Thread::getId)
                .toArray();
        assertThat(threads).hasSizeGreaterThanOrEqualTo(3);
        long[] before = THREADS.getThreadAllocatedBytes(threads);
        publish(events, reader, publishOne);
        long[] after = THREADS.getThreadAllocatedBytes(threads);
        assertThat(reader.failed()).isZero();
        return Arrays.stream(after).sum() - Arrays.stream(before).sum();
    }

    private static void publish(int events, Subscription reader, IntConsumer publishOne) {
        long before = reader.delivered();
        for (int i = 0; i < events; i++) {
            publishOne.accept(i);
        }
        awaitDelivered(reader, before + events);
    }

    private static void awaitDelivered(Subscription reader, long count) {
        while (reader.delivered() < count) {
            LockSupport.parkNanos(100_000);
        }
    }
}
