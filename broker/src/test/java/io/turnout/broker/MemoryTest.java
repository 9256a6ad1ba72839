package io.turnout.broker;

import static io.turnout.broker.Peer.NONE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.turnout.broker.spi.BrokerRuntime;
import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.Receiver;
import io.turnout.broker.spi.Session;
import io.turnout.broker.spi.SessionListener;
import io.turnout.broker.spi.Span;
import io.turnout.broker.spi.Traffic;
import io.turnout.engine.Publisher;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.journal.Journal;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryTest {
    private static final int LIMIT = 1 << 20;
    private static final String KIB = "x".repeat(1024);

    @Test
    void aFanOutIsStoredOnceAndAShortageEndsWhenItDrains() {
        try (Rig rig = Rig.of(engine -> null, LIMIT)) {
            Peer peer = rig.connect();
            List<String> queues = IntStream.range(0, 10).mapToObj(i -> "q" + i).toList();
            queues.forEach(queue -> peer.queue(queue).bind(queue, "amq.fanout", ""));
            int count = 0;
            for (; rig.broker.shortage() == null; count++) {
                peer.publish("amq.fanout", "", KIB);
                rig.settle();
            }
            assertThat(count).isBetween(700, 1024);
            for (String queue : queues) {
                assertThat(rig.broker.shortage()).isEqualTo("low on memory");
                assertThat(peer.drain(queue)).hasSize(count);
            }
            assertThat(rig.broker.shortage()).isNull();
        }
    }

    @Test
    void withoutAJournalInProcessPublishersAreHeldBackAndNothingIsLost() {
        try (Rig rig = Rig.of(engine -> null, LIMIT)) {
            Peer peer = rig.connect().queue("dead");
            peer.queue(
                    "q",
                    Map.of("x-message-ttl", 10, "x-dead-letter-exchange", "", "x-dead-letter-routing-key", "dead"));
            peer.bind("q", "amq.topic", "#");
            Publisher publisher = rig.engine.publisher();
            int count = 0;
            for (; publisher.tryPublish("k", KIB.getBytes(UTF_8)); count++) {
                rig.broker.poll();
            }
            assertThat(peer.depth("q")).isLessThan(1300);

            Inbox dead = peer.consumeNoAck("dead");
            int total = count;
            rig.until(() -> {
                rig.advance(10);
                return dead.items.size() == total;
            });
        }
    }

    /** The ring is read so that letters find room in it, and that must not let its publishers in. */
    @Test
    void deadLettersThatFreeNothingDoNotLetAnInProcessFloodIn() {
        try (Rig rig = Rig.of(engine -> null, LIMIT)) {
            Peer peer = rig.connect().queue("dead").bind("dead", "amq.fanout", "");
            peer.queue("q", Map.of("x-message-ttl", 10, "x-dead-letter-exchange", "amq.fanout"));
            peer.bind("q", "amq.topic", "#");
            Publisher publisher = rig.engine.publisher();
            int[] counts = new int[5];
            for (int round = 0; round < counts.length; round++) {
                for (; publisher.tryPublish("k", KIB.getBytes(UTF_8)); counts[round]++) {
                    rig.broker.poll();
                }
                rig.advance(10);
                rig.until(() -> peer.depth("dead") > 0);
                rig.broker.poll();
            }
            assertThat(Arrays.copyOfRange(counts, 1, counts.length)).containsOnly(0);

            Inbox dead = peer.consumeNoAck("dead");
            rig.until(() -> {
                rig.advance(10);
                return dead.items.size() == counts[0];
            });
            rig.until(() -> publisher.tryPublish("k", new byte[0]));
        }
    }

    @Test
    void durableDeadLettersThatHoldAllTheMemoryStillGo(@TempDir Path directory) {
        try (Rig rig = Rig.of(engine -> Journal.attach(engine, directory), LIMIT)) {
            Peer peer = rig.connect().queue("dead");
            peer.queue(
                    "q",
                    Map.of("x-message-ttl", 10, "x-dead-letter-exchange", "", "x-dead-letter-routing-key", "dead"));
            int total =
                    LIMIT / 6; // once they have died, their index cannot be evicted and is over half again the limit
            for (int i = 0; i < total; i++) {
                peer.send("q", Peer.persistent(), "m");
                rig.broker.poll();
            }

            Inbox dead = peer.consumeNoAck("dead");
            rig.until(() -> {
                rig.advance(10);
                return dead.items.size() == total;
            });
            assertThat(rig.broker.shortage()).isNull();
        }
    }

    @Test
    void anInProcessFloodOfDurableDeadLettersNeitherStallsNorOutgrowsTheLimit(@TempDir Path directory) {
        try (Rig rig = Rig.of(engine -> Journal.attach(engine, directory), LIMIT)) {
            rig.connect()
                    .queue("q", Map.of("x-max-length", 10, "x-dead-letter-exchange", "amq.fanout"))
                    .bind("q", "amq.topic", "#");
            Thread flood = new Thread(() -> {
                Publisher publisher = rig.engine.publisher();
                PropertiesBuilder persistent = Peer.persistent();
                for (int count = 0; count < 1_000_000; count++) {
                    publisher.draft("k").properties(persistent).publish(new byte[0]);
                }
            });
            flood.start();
            rig.until(() -> {
                // A quarter over the limit, and what a few rings hold.
                assertThat(rig.broker.administration().totals().memoryBytes()).isLessThan(4 * LIMIT);
                return !flood.isAlive();
            });
        }
    }

    @Test
    void withAJournalABacklogGoesToDiskAndBlocksNobody(@TempDir Path directory) {
        try (Rig rig = Rig.of(engine -> Journal.attach(engine, directory), LIMIT)) {
            Peer peer = rig.connect();
            peer.topology.declareQueue("q", false, true, false, NONE);
            List<String> bodies =
                    IntStream.range(0, 5000).mapToObj(i -> i + KIB).toList();
            for (String body : bodies) {
                peer.send("q", body);
                rig.until(rig.broker::hasRoom);
                rig.broker.poll();
                assertThat(rig.broker.shortage()).isNull();
            }
            assertThat(peer.consumeNoAck("q").await(bodies.size())).isEqualTo(bodies);
        }
    }

    @Test
    void interleavedBacklogsDrainSideBySideAndInOrder(@TempDir Path directory) {
        List<String> queues = IntStream.range(0, 10).mapToObj(i -> "q" + i).toList();
        List<String> bodies = IntStream.range(0, 5000).mapToObj(String::valueOf).toList();
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect();
            queues.forEach(peer::queue);
            bodies.forEach(body -> queues.forEach(queue -> peer.send(queue, Peer.persistent(), body)));
            peer.sync();
        }
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect();
            List<Inbox> inboxes = queues.stream().map(peer::consumeNoAck).toList();
            rig.until(() -> inboxes.stream().noneMatch(inbox -> inbox.items.isEmpty()));
            assertThat(inboxes.get(0).items).hasSizeLessThan(bodies.size());
            inboxes.forEach(inbox -> assertThat(inbox.await(bodies.size())).isEqualTo(bodies));
        }
    }

    @Test
    void aConsumerThatNeverAcknowledgesCannotFillTheHeap() {
        try (Rig rig = Rig.of(engine -> null, 4 * LIMIT)) {
            Peer peer = rig.connect()
                    .queue("q")
                    .bind("q", "amq.fanout", "")
                    .queue("r")
                    .bind("r", "amq.fanout", "");
            Inbox unlimited = peer.consume("q", 0);
            Peer other = rig.connect();
            Inbox limited = other.consume("r", 20_000);
            IntStream.range(0, 10_000).forEach(i -> peer.publish("amq.fanout", "", ""));
            assertThat(limited.bodies()).hasSizeBetween(1024, 9000);
            assertThat(unlimited.bodies()).hasSizeBetween(1024, 9000);
            peer.session.ack(0, Span.SESSION);
            other.session.ack(0, Span.SESSION);
            assertThat(limited.bodies()).hasSize(10_000);
            assertThat(unlimited.bodies()).hasSize(10_000);
        }
    }

    @Test
    void consumersThatComeAndGoBehindAPrefetchLimitAreForgotten() {
        try (Rig rig = Rig.inMemory()) {
            Peer peer = rig.connect().queue("q").send("q", "held", "waiting");
            peer.session.setSessionPrefetch(1);
            Inbox holder = peer.consume("q", 0);
            assertThat(holder.bodies()).containsExactly("held");
            WeakReference<Inbox> early = new WeakReference<>(comeAndGo(peer));
            IntStream.range(0, 100).forEach(i -> comeAndGo(peer));
            rig.until(() -> {
                System.gc();
                return early.refersTo(null);
            });
            peer.session.ack(0, Span.SESSION);
            assertThat(holder.bodies()).containsExactly("held", "waiting");
        }
    }

    private static Inbox comeAndGo(Peer peer) {
        Inbox inbox = peer.consume("q", 0);
        inbox.consumer.cancel();
        return inbox;
    }

    @Test
    void whatTheJournalLeavesOutStaysInMemory(@TempDir Path directory) {
        try (Rig rig =
                Rig.of(engine -> Journal.builder(directory).record("kept").attach(engine), LIMIT)) {
            Peer peer = rig.connect();
            peer.topology.declareQueue("q", false, true, false, NONE);
            String[] bodies = IntStream.range(0, 900).mapToObj(i -> i + KIB).toArray(String[]::new);
            assertThat(peer.send("q", bodies).drain("q")).containsExactly(bodies);
        }
    }

    @Test
    void aShortDiskBlocksPublishersWhileConsumersDrain(@TempDir Path directory) {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("q").send("q", Peer.persistent(), "a");
            peer.sync();
            rig.journal.setMinFreeBytes(Long.MAX_VALUE / 2);
            rig.until(() -> "low on disk".equals(rig.broker.shortage()));
            assertThat(peer.drain("q")).containsExactly("a");
            rig.journal.setMinFreeBytes(16 << 20);
            rig.until(() -> rig.broker.shortage() == null);
        }
    }

    @Test
    void aHundredThousandTemporaryQueuesComeAndGo() {
        try (Rig rig = Rig.inMemory()) {
            Peer peer = rig.connect();
            Inbox inbox = new Inbox(rig);
            for (int i = 0; i < 100_000; i++) {
                peer.topology.declareQueue("reply." + i, false, true, true, NONE);
                peer.session.consume("reply." + i, ConsumerOptions.of(true, false, NONE), inbox);
            }
            peer.send("reply.0", "first").send("reply.99999", "last");
            assertThat(inbox.bodies()).containsExactly("first", "last");
            peer.client.close();
            assertThat(rig.connect().has("reply.99999")).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource({"0, other", "100, other", "100, amq.topic"})
    void durableConfirmedAndAcknowledgedTrafficMakesNoGarbage(int prefetch, String guarded, @TempDir Path directory) {
        try (Rig rig = Rig.on(directory)) {
            Counter counter = new Counter();
            Session session = rig.connect(
                            User.guest().withTopic("/", guarded, new TopicPermissions("^a\\.[bc]$", "^a")))
                    .queue("q")
                    .bind("q", "amq.topic", "a.*")
                    .client
                    .openSession(counter);
            session.consume("q", ConsumerOptions.of(false, false, NONE).withPrefetch(prefetch), counter);
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            int messages = 500_000;
            long least = Long.MAX_VALUE;
            for (int run = 0; run < 4 && least > messages / 100; run++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                counter.pump(rig.broker, session, messages);
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(least).isLessThanOrEqualTo(messages / 100);
        }
    }

    private static final class Counter implements SessionListener, Receiver {
        private static final int BATCH = 2000;
        private final Slice exchange = Slice.of("amq.topic");
        private final Slice key = Slice.of("a.b");
        private final Slice properties = Peer.persistent().encoded();
        private long published;
        private long confirmed;
        private long delivered;
        private long acknowledged;

        void pump(BrokerRuntime broker, Session session, int messages) {
            for (int sent = 0; sent < messages; sent += BATCH) {
                for (int i = 0; i < BATCH; i++, published++) {
                    session.claim(exchange, key, properties, 16, Traffic.CONFIRM);
                    session.publish();
                }
                while (acknowledged < published || confirmed < published) {
                    if (!broker.poll()) {
                        LockSupport.parkNanos(20_000);
                    }
                    while (acknowledged < delivered) {
                        session.ack(++acknowledged, Span.ONE);
                    }
                }
            }
        }

        @Override
        public void onDelivery(Delivery delivery) {
            delivered = delivery.tag();
        }

        @Override
        public void onConfirmed(long upTo) {
            confirmed = upTo;
        }

        @Override
        public void onRefused(long number) {
            throw new AssertionError("refused " + number);
        }

        @Override
        public void onReturned(Delivery message) {}

        @Override
        public void onCancelled() {}
    }
}
