package io.turnout.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.Span;
import io.turnout.journal.Journal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Backlogs and streams whose index is several times the memory limit. */
class PagedIndexTest {
    private static final int LIMIT = 256 << 10;
    private static final int COUNT = 60_000;

    @TempDir
    Path directory;

    @Test
    void aStreamAtItsByteLimitBlocksNobodyBeforeOrAfterARestart() {
        boolean full = Boolean.getBoolean("turnout.long");
        int kept = full ? 1_000_000_000 / 64 : COUNT;
        long limit = full ? 100 << 20 : LIMIT;
        int dropped = kept / 10;
        try (Rig rig = Rig.of(engine -> Journal.attach(engine, directory), limit)) {
            Peer peer = rig.connect().queue("s", Map.of("x-queue-type", "stream", "x-max-length-bytes", kept * 64));
            for (int i = 0; i < kept + dropped; i++) {
                peer.send("s", padded(i));
                keepUp(rig, i);
            }
            peer.sync();
        }
        try (Rig rig = Rig.of(engine -> Journal.attach(engine, directory), limit)) {
            Peer peer = rig.connect();
            assertThat(rig.broker.shortage()).isNull();
            assertThat(peer.depth("s")).isEqualTo(kept);
            for (int offset : new int[] {kept, 0, kept / 2, dropped + 1}) {
                Inbox inbox = peer.consume("s", Peer.from(offset).withPrefetch(1));
                assertThat(inbox.await(1)).containsExactly(padded(Math.max(offset, dropped)));
            }
        }
    }

    @Test
    void interleavedBacklogsBlockNobodyAndGiveTheirDiskBack() throws IOException {
        List<String> queues = IntStream.range(0, 20).mapToObj(i -> "q" + i).toList();
        try (Rig rig = open(directory)) {
            Peer peer = rig.connect();
            queues.forEach(queue -> peer.queue(queue).bind(queue, "amq.fanout", ""));
            for (int i = 0; i < 5000; i++) {
                peer.publish("amq.fanout", "", String.valueOf(i));
                keepUp(rig, i);
            }
            assertThat(indexFile()).isNotEmptyFile();
            peer.topology.deleteQueue("q0", false, false);
            peer.topology.purgeQueue("q1");
            for (String queue : queues.subList(2, queues.size())) {
                assertThat(peer.consumeNoAck(queue).await(5000)).isEqualTo(numbers(0, 5000));
            }
            rig.until(() -> rig.broker.administration().totals().memoryBytes() == 0);
            rig.until(() -> indexFile().toFile().length() == 0);
        }
        assertThat(indexFile()).doesNotExist();
    }

    @Test
    void aDiskThatRefusesTheIndexBlocksPublishersUntilItTakesIt() throws IOException {
        try (Rig rig = open(directory)) {
            Path obstacle = Files.createDirectories(indexFile().resolve("obstacle"));
            Peer peer = rig.connect().queue("q");
            int sent = 0;
            for (; rig.broker.shortage() == null; sent++) {
                peer.send("q", String.valueOf(sent));
                rig.broker.poll();
                assertThat(sent).isLessThan(COUNT);
            }
            Files.delete(obstacle);
            Files.delete(indexFile());
            rig.until(() -> rig.broker.shortage() == null);
            assertThat(peer.consumeNoAck("q").await(sent)).isEqualTo(numbers(0, sent));
        }
    }

    @Test
    void deliveryCountsAndWaitingDeadLettersSurviveEvictionAndACrash(@TempDir Path image) throws IOException {
        try (Rig rig = open(directory)) {
            Peer peer = rig.connect();
            peer.queue(
                    "q",
                    Map.of(
                            "x-queue-type", "quorum",
                            "x-overflow", "reject-publish",
                            "x-dead-letter-strategy", "at-least-once",
                            "x-dead-letter-exchange", "amq.fanout"));
            fill(rig, peer, 0, 500);
            Inbox first = peer.consume("q", 500);
            first.await(500);
            first.consumer.cancel();
            peer.session.reject(first.items.get(300).tag(), Span.ONE, false);
            peer.session.recover();
            fill(rig, peer, 500, COUNT);
            rig.copyAsIfKilled(image);
        }
        try (Rig rig = open(image)) {
            Peer peer = rig.connect().queue("dead").bind("dead", "amq.fanout", "");
            Inbox inbox = peer.consumeNoAck("q");
            assertThat(inbox.await(COUNT - 1)).hasSize(COUNT - 1).doesNotContain("300");
            assertThat(inbox.items).allMatch(Inbox.Item::redelivered);
            assertThat(inbox.items.subList(0, 499))
                    .allMatch(item -> String.valueOf(item.headers().get("x-delivery-count"))
                            .equals("1"));
            rig.pass(2000);
            assertThat(peer.consumeNoAck("dead").await(1)).containsExactly("300");
        }
    }

    /** The checkpoint at the start is too long to wait for, so something else must end the clean stop. */
    @Test
    void aCrashBeforeTheFirstCheckpointEndsIsNotTakenForTheCleanStop(@TempDir Path image) throws IOException {
        try (Rig rig = open(directory)) {
            fill(rig, rig.connect().queue("q"), 0, 10);
        }
        try (Rig rig = Rig.of(
                engine -> Proxies.withRecordLog(
                        Journal.attach(engine, directory),
                        real -> (proxy, method, arguments) ->
                                method.getName().equals("hasRoom") ? (Object) false : method.invoke(real, arguments)),
                LIMIT)) {
            Peer peer = rig.connect();
            rig.until(() -> !peer.client.awaitsSync());
            assertThat(peer.consume("q", 1).last().redelivered()).isFalse();
            rig.copyAsIfKilled(image);
        }
        try (Rig rig = open(image)) {
            assertThat(rig.connect().drainItems("q")).hasSize(10).allMatch(Inbox.Item::redelivered);
        }
    }

    private static Rig open(Path journal) {
        return Rig.of(engine -> Journal.attach(engine, journal), LIMIT);
    }

    private static void fill(Rig rig, Peer peer, int from, int to) {
        for (int i = from; i < to; i++) {
            peer.send("q", Peer.persistent(), String.valueOf(i));
            keepUp(rig, i);
        }
        peer.sync();
    }

    private static void keepUp(Rig rig, int sent) {
        if (sent % 500 == 0) {
            rig.broker.poll();
            rig.until(rig.broker::hasRoom);
            assertThat(rig.broker.shortage()).isNull();
        }
    }

    private static List<String> numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(String::valueOf).toList();
    }

    private static String padded(int number) {
        String digits = String.valueOf(number);
        return digits + " ".repeat(64 - digits.length());
    }

    private Path indexFile() {
        return directory.resolve("queue-index.tmp");
    }
}
