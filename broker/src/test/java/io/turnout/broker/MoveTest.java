package io.turnout.broker;

import static io.turnout.broker.Peer.persistent;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.Receiver;
import io.turnout.broker.spi.Span;
import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import io.turnout.journal.Journal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A dead letter leaves its queue and enters its targets in one step. */
class MoveTest {
    private static final Map<String, ?> TO_FANOUT = Map.of("x-dead-letter-exchange", "amq.fanout");

    private int recordsLeft;
    private long lastTicket;

    @TempDir
    Path directory;

    /** The targets are so many that the letters of one turn fill several records. */
    @Test
    void aCrashAfterAnyRecordLeavesEachMessageInOnePlace() throws IOException {
        int count = 1000;
        List<String> targets = IntStream.range(0, 40).mapToObj(i -> "t" + i).toList();
        int kept = 0;
        boolean lostAny;
        do {
            Path live = directory.resolve("live" + kept);
            Path image = Files.createDirectory(directory.resolve("image" + kept));
            recordsLeft = Integer.MAX_VALUE;
            try (Rig rig = Rig.of(engine -> attachLosingRecords(engine, live), Rig.MEMORY)) {
                Peer peer = rig.connect().queue("q", TO_FANOUT);
                targets.forEach(target -> peer.queue(target).bind(target, "amq.fanout", ""));
                peer.send("q", persistent(), bodies(count)).sync();
                peer.consume("q", 0).await(count);
                recordsLeft = kept++;
                peer.session.reject(0, Span.SESSION, false);
                rig.until(() -> peer.depth("t0") == count);
                peer.send("nowhere", persistent(), "to sync").sync();
                rig.copyAsIfKilled(image);
                lostAny = recordsLeft < 0;
            }
            try (Rig rig = Rig.on(image)) {
                Peer peer = rig.connect();
                rig.until(() -> peer.depth("q") + peer.depth("t0") >= count);
                rig.settle();
                assertThat(targets)
                        .allSatisfy(target ->
                                assertThat(peer.depth("q") + peer.depth(target)).isEqualTo(count));
            }
        } while (lostAny);
        assertThat(kept).isGreaterThan(2);
    }

    @Test
    void aFullRingDelaysMovesAndSubscribersSeeEachLetterOnce() {
        List<String> seen = new CopyOnWriteArrayList<>();
        Semaphore stalled = new Semaphore(0);
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("q", TO_FANOUT).queue("dead").bind("dead", "amq.fanout", "");
            peer.send("q", persistent(), bodies(100)).consume("q", 0).await(100);
            rig.engine.subscribe("stall", event -> stalled.acquireUninterruptibly());
            rig.engine
                    .subscription("")
                    .exchange(rig.engine.exchange("amq.fanout"))
                    .start(event -> seen.add(event.body().toString()));
            try {
                Publisher publisher = rig.engine.publisher();
                publisher.publish("stall", new byte[0]);
                for (int refused = 0; refused < 100; rig.broker.poll()) {
                    refused = publisher.tryPublish("filler", new byte[0]) ? 0 : refused + 1;
                }
                peer.session.reject(0, Span.SESSION, false);
                assertThat(peer.depth("dead")).isZero();
            } finally {
                stalled.release();
            }
            rig.until(() -> seen.size() == 100);
            assertThat(seen).containsExactly(bodies(100));
            assertThat(peer.drain("dead")).containsExactly(bodies(100));
        }
    }

    @Test
    void streamsAndPriorityQueuesAreTargetsLikeAnyOther() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("q", Map.of("x-message-ttl", 0, "x-dead-letter-exchange", "amq.fanout"));
            peer.queue("stream", Map.of("x-queue-type", "stream")).bind("stream", "amq.fanout", "");
            peer.queue("ranked", Map.of("x-max-priority", 5)).bind("ranked", "amq.fanout", "");
            Inbox reader = peer.consumeFrom("stream", "first");
            peer.send("q", persistent().priority(1), "low")
                    .send("q", persistent().priority(4), "high");
            assertThat(reader.await(2)).containsExactly("low", "high");
        }
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect();
            assertThat(peer.consumeFrom("stream", "first").await(2)).containsExactly("low", "high");
            assertThat(peer.drain("ranked")).containsExactly("high", "low");
        }
    }

    @Test
    void aReplayGivesAnEventOnceThoughALetterOvertookIt() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().publish("amq.topic", "k", "history").queue("q", TO_FANOUT);
            peer.queue("dead").bind("dead", "amq.fanout", "").bind("dead", "amq.topic", "#");
            peer.queue("watched").bind("watched", "amq.fanout", "");
            peer.session.consume("watched", ConsumerOptions.of(true, false, Peer.NONE), new Receiver() {
                @Override
                public void onDelivery(Delivery delivery) {
                    if (delivery.body().contentEquals("first")) { // between two moves, as another thread might
                        rig.engine.publisher().publish("k", "overtaken".getBytes(UTF_8));
                    }
                }

                @Override
                public void onCancelled() {}
            });
            peer.send("q", "first", "second").consume("q", 0).await(2);
            peer.session.reject(0, Span.SESSION, false);
            rig.settle();
            assertThat(peer.consumeFrom("dead", "first").await(4))
                    .containsExactly("history", "first", "second", "overtaken");
        }
    }

    /** Returns a real journal that takes no more records once {@link #recordsLeft} are used up. */
    private Journal attachLosingRecords(Engine engine, Path path) {
        return Proxies.withRecordLog(Journal.attach(engine, path), real -> (proxy, method, arguments) -> {
            if (!method.getName().equals("append")) {
                return method.invoke(real, arguments);
            }
            if (--recordsLeft >= 0) {
                lastTicket = (Long) method.invoke(real, arguments);
            }
            return lastTicket;
        });
    }

    private static String[] bodies(int count) {
        return IntStream.range(0, count).mapToObj(String::valueOf).toArray(String[]::new);
    }
}
