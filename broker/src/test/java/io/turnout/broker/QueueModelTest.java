package io.turnout.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.Span;
import io.turnout.journal.Journal;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plays random traffic against a sorted set, which is all that a queue with requeues is. */
class QueueModelTest {
    private final TreeSet<Integer> ready = new TreeSet<>();
    private final TreeMap<Long, Integer> unsettled = new TreeMap<>();
    private final Set<Integer> delivered = new HashSet<>();
    private int published;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aQueueInMemoryMatchesTheModel(int seed) {
        try (Rig rig = Rig.inMemory()) {
            Peer peer = rig.connect().queue("q");
            play(peer, new SplittableRandom(seed), 20_000);
            peer.session.recover();
            assertDrains(peer);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 5})
    void aQueueThatSpillsAndRestartsMatchesTheModel(int seed, @TempDir Path directory) {
        SplittableRandom random = new SplittableRandom(seed);
        for (int run = 0; run < 4; run++) {
            try (Rig rig = Rig.of(engine -> Journal.attach(engine, directory), 256 << 10)) {
                play(rig.connect().queue("q"), random, 2500);
            }
            ready.addAll(unsettled.values());
            unsettled.clear();
        }
        try (Rig rig = Rig.on(directory)) {
            assertDrains(rig.connect());
        }
    }

    private void play(Peer peer, SplittableRandom random, int steps) {
        for (int step = 0; step < steps; step++) {
            int choice = random.nextInt(100);
            if (choice < 5) {
                for (int count = random.nextInt(25); count > 0; count--) {
                    ready.add(published);
                    peer.send("q", Peer.persistent(), String.valueOf(published++));
                }
                peer.sync();
            } else if (choice < 70) {
                get(peer);
            } else if (!unsettled.isEmpty()) {
                long tag = unsettled.ceilingKey(random.nextLong(unsettled.firstKey(), unsettled.lastKey() + 1));
                settle(peer, tag, random.nextInt(20) == 0, random.nextInt(3) == 0);
            }
        }
    }

    private void get(Peer peer) {
        Inbox.Item item = peer.get("q");
        Integer expected = ready.pollFirst();
        assertThat(item == null ? null : Integer.valueOf(item.body())).isEqualTo(expected);
        if (item != null) {
            assertThat(item.redelivered()).isEqualTo(!delivered.add(expected));
            unsettled.put(item.tag(), expected);
        }
    }

    private void settle(Peer peer, long tag, boolean multiple, boolean requeue) {
        Map<Long, Integer> covered = unsettled.subMap(multiple ? 0 : tag, true, tag, true);
        Span span = multiple ? Span.SESSION : Span.ONE;
        if (requeue) {
            ready.addAll(covered.values());
            peer.session.reject(tag, span, true);
        } else {
            peer.session.ack(tag, span);
        }
        covered.clear();
    }

    private void assertDrains(Peer peer) {
        ready.addAll(unsettled.values());
        assertThat(peer.drain("q"))
                .isNotEmpty()
                .isEqualTo(ready.stream().map(String::valueOf).toList());
    }
}
