package io.turnout.broker;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.turnout.broker.spi.Consumer;
import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.Receiver;
import io.turnout.broker.spi.Session;
import io.turnout.broker.spi.Span;
import io.turnout.engine.Engine;
import io.turnout.journal.Journal;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Many readers of one stream. What costs CPU is a jump of a journal cursor, so those are counted. */
class StreamReadersTest {
    private static final int EACH = 512;

    private int openCursors;
    private int mostCursors;
    private long jumps;

    @TempDir
    Path directory;

    @ParameterizedTest(name = "{0} readers, {1} apart, with prefetch {2}")
    @CsvSource({"17, 5000, 1", "17, 5000, 100", "40, 0, 10", "300, 200, 10"})
    void readersSeekOnceForManyDeliveries(int few, int apart, int prefetch) {
        int readers = Boolean.getBoolean("turnout.long") ? 10 * few : few;
        try (Rig rig = Rig.of(this::attachCounting, Rig.MEMORY)) {
            Peer peer = rig.connect().queue("s", Map.of("x-queue-type", "stream"));
            for (int i = 0; i < readers * apart + EACH; i++) {
                peer.send("s", String.valueOf(i));
                rig.until(rig.broker::hasRoom);
            }
            peer.sync();
            List<Inbox> inboxes = new ArrayList<>();
            for (int reader = readers - 1; reader >= 0; reader--) {
                inboxes.add(
                        0, peer.consume("s", Peer.from((long) reader * apart).withPrefetch(prefetch)));
            }
            for (int index = 0; index < EACH; index++) {
                for (int reader = readers - 1; reader >= 0; reader--) {
                    List<Inbox.Item> items = inboxes.get(reader).items;
                    rig.until(() -> !items.isEmpty());
                    Inbox.Item item = items.remove(0);
                    long offset = (long) reader * apart + index;
                    assertThat(item.body()).isEqualTo(String.valueOf(offset));
                    assertThat(item.headers()).containsEntry("x-stream-offset", offset);
                    peer.session.ack(item.tag(), Span.ONE);
                }
            }
            assertThat(jumps).isLessThan(readers * EACH / 16);
            assertThat(mostCursors).isLessThanOrEqualTo(16);
        }
    }

    /** The index is paged, so that is read back too. */
    @Test
    void readingBackMakesNoGarbageOnEitherThread() {
        int messages = 600_000;
        try (Rig rig = Rig.of(engine -> Journal.attach(engine, directory), 16 << 20)) {
            Peer peer = rig.connect().queue("s", Map.of("x-queue-type", "stream"));
            for (int i = 0; i < messages; i++) {
                peer.send("s", "body");
                rig.until(rig.broker::hasRoom);
            }
            peer.sync();
            Session session = peer.client.openSession(peer);
            long[] ids = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread ->
                            thread.getName().equals("turnout-reader") || thread.equals(Thread.currentThread()))
                    .mapToLong(Thread::getId)
                    .toArray();
            assertThat(ids).hasSizeGreaterThan(1);
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            long least = Long.MAX_VALUE;
            for (int run = 0; run < 6 && least > messages / 100; run++) {
                Count count = new Count();
                Consumer consumer = session.consume("s", Peer.from("first").withPrefetch(1000), count);
                read(rig, session, count, messages / 10);
                long before =
                        LongStream.of(threads.getThreadAllocatedBytes(ids)).sum();
                read(rig, session, count, messages);
                least = Math.min(
                        least,
                        LongStream.of(threads.getThreadAllocatedBytes(ids)).sum() - before);
                consumer.cancel();
            }
            assertThat(least).isLessThanOrEqualTo(messages / 100);
        }
    }

    private static void read(Rig rig, Session session, Count count, int upTo) {
        while (count.deliveries < upTo) {
            if (!rig.broker.poll()) {
                LockSupport.parkNanos(20_000);
            }
            session.ack(0, Span.SESSION);
        }
    }

    private static final class Count implements Receiver {
        int deliveries;

        @Override
        public void onDelivery(Delivery delivery) {
            deliveries++;
        }

        @Override
        public void onCancelled() {
            throw new AssertionError("the reader was cancelled");
        }
    }

    private Journal attachCounting(Engine engine) {
        return Proxies.withEventCursors(Journal.attach(engine, directory), real -> {
            mostCursors = Math.max(mostCursors, ++openCursors);
            long[] last = {-1};
            return (proxy, method, arguments) -> {
                if (method.getName().equals("close")) {
                    openCursors--;
                } else if (method.getName().equals("read")) {
                    jumps += (long) arguments[0] == last[0] + 1 ? 0 : 1;
                    last[0] = (long) arguments[0];
                }
                return method.invoke(real, arguments);
            };
        });
    }
}
