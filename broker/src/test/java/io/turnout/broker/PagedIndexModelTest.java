package io.turnout.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.Span;
import io.turnout.journal.Journal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plays priorities, times to live, a byte limit, purges, requeues, stops and crashes on an index that is mostly on disk. */
class PagedIndexModelTest {
    private static final int LIMIT = 128 << 10;
    private static final int MAX_BYTES = 400_000;
    private static final int PRIORITIES = 3;
    private static final long HOUR = 3_600_000;

    private record Entry(int number, int priority, String body, boolean persistent, long deadline) {}

    private final List<TreeMap<Integer, Entry>> ready =
            Stream.generate(TreeMap<Integer, Entry>::new).limit(PRIORITIES).toList();
    private final Map<Long, Entry> unsettled = new HashMap<>();
    private final Set<Integer> delivered = new HashSet<>();
    private long readyBytes;
    private int published;
    private long now;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void theQueueMatchesTheModel(int seed, @TempDir Path root) throws IOException {
        SplittableRandom random = new SplittableRandom(seed);
        Path directory = root.resolve("first");
        for (int run = 0; run < 5; run++) {
            Path journal = directory;
            boolean crash = random.nextBoolean();
            try (Rig rig = Rig.of(engine -> Journal.attach(engine, journal), LIMIT)) {
                rig.pass(now);
                expire();
                Peer peer = rig.connect()
                        .queue("q", Map.of("x-max-priority", PRIORITIES - 1, "x-max-length-bytes", MAX_BYTES));
                for (int step = 0; step < 60; step++) {
                    play(rig, peer, random);
                    rig.until(() -> peer.depth("q") == depth());
                }
                assertThat(rig.broker.shortage()).isNull();
                requeueAll(rig, peer);
                peer.queue("syncs what came before " + run).sync();
                if (crash) {
                    directory = Files.createDirectory(root.resolve("after " + run));
                    rig.copyAsIfKilled(directory);
                }
            }
            for (Entry entry : entries()) {
                if (!entry.persistent()) {
                    take(entry);
                } else if (crash) {
                    delivered.add(entry.number());
                }
            }
        }
    }

    private void play(Rig rig, Peer peer, SplittableRandom random) {
        int choice = random.nextInt(100);
        if (choice < 40) {
            publish(rig, peer, random);
        } else if (choice < 75) {
            for (int count = random.nextInt(400); count > 0 && depth() > 0; count--) {
                get(peer, random);
            }
        } else if (choice < 88) {
            requeueAll(rig, peer);
        } else if (choice < 99) {
            now += HOUR;
            rig.pass(HOUR);
            expire();
        } else {
            assertThat(peer.topology.purgeQueue("q")).isEqualTo(depth());
            entries().forEach(this::take);
        }
    }

    /** Deadlines fall on the half hour, so the real time that a restart takes makes no difference. */
    private void publish(Rig rig, Peer peer, SplittableRandom random) {
        long ttl = random.nextInt(3) == 0 ? HOUR / 2 + random.nextInt(5) * HOUR : 1000 * HOUR;
        for (int count = random.nextInt(4000); count > 0; count--) {
            int number = published++;
            String body = number + " ".repeat(random.nextInt(10));
            Entry entry = new Entry(number, random.nextInt(PRIORITIES), body, random.nextInt(20) > 0, now + ttl);
            peer.send(
                    "q",
                    Peer.properties()
                            .persistent(entry.persistent())
                            .priority(entry.priority())
                            .expiration(String.valueOf(ttl)),
                    body);
            makeReady(entry);
            long offeredBytes = readyBytes;
            dropOverflow();
            expire();
            if (readyBytes < offeredBytes) { // what is to go may be on a page that is being read
                int depth = depth();
                rig.until(() -> peer.depth("q") == depth);
            }
        }
        peer.sync();
    }

    private void get(Peer peer, SplittableRandom random) {
        Entry expected = head();
        take(expected);
        expire();
        Inbox.Item item = peer.get("q");
        assertThat(item.body()).isEqualTo(expected.body());
        assertThat(item.redelivered()).isEqualTo(!delivered.add(expected.number()));
        if (random.nextInt(100) == 0) {
            unsettled.put(item.tag(), expected);
        } else {
            peer.session.ack(item.tag(), Span.ONE);
        }
    }

    private void requeueAll(Rig rig, Peer peer) {
        for (long tag : new TreeSet<>(unsettled.keySet())) {
            peer.session.reject(tag, Span.ONE, true);
            rig.settle();
            makeReady(unsettled.remove(tag));
            dropOverflow();
            expire();
        }
    }

    private void dropOverflow() {
        while (readyBytes > MAX_BYTES) {
            take(head());
        }
    }

    private void expire() {
        for (TreeMap<Integer, Entry> lane : ready) {
            while (!lane.isEmpty() && lane.firstEntry().getValue().deadline() <= now) {
                take(lane.firstEntry().getValue());
            }
        }
    }

    private Entry head() {
        int priority = PRIORITIES - 1;
        while (ready.get(priority).isEmpty()) {
            priority--;
        }
        return ready.get(priority).firstEntry().getValue();
    }

    private void makeReady(Entry entry) {
        ready.get(entry.priority()).put(entry.number(), entry);
        readyBytes += entry.body().length();
    }

    private void take(Entry entry) {
        ready.get(entry.priority()).remove(entry.number());
        readyBytes -= entry.body().length();
    }

    private List<Entry> entries() {
        return ready.stream().flatMap(lane -> lane.values().stream()).toList();
    }

    private int depth() {
        return ready.stream().mapToInt(Map::size).sum();
    }
}
