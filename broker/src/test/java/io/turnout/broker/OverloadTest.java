package io.turnout.broker;

import static io.turnout.broker.Peer.assertRefused;
import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.Span;
import io.turnout.broker.spi.Totals;
import io.turnout.journal.Journal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Heavy but ordinary use is paced, and shared fairly. */
class OverloadTest {
    /** Leaves room for about 14,500 unacknowledged deliveries. */
    private static final long MEMORY = 4 << 20;

    @TempDir
    Path directory;

    @Test
    void deliveriesPauseWhateverThePrefetchAndGoOnWhenOthersAcknowledge() {
        try (Rig rig = Rig.of(engine -> Journal.attach(engine, directory), MEMORY)) {
            Peer first = fill(rig.connect().queue("q"), "q", 60_000);
            Inbox greedy = first.consume("q", 65_535);
            assertThat(greedy.await(10_000)).hasSizeLessThan(20_000);
            Inbox late = rig.connect().consume("q", 65_535);
            assertThat(late.await(1024)).hasSize(1024);

            greedy.consumer.cancel();
            first.session.ack(0, Span.SESSION);
            assertThat(late.await(10_000)).hasSizeLessThan(20_000);
        }
    }

    @Test
    void getsThatAreNeverAcknowledgedAreRefused() {
        try (Rig rig = Rig.of(engine -> Journal.attach(engine, directory), MEMORY)) {
            Peer peer = fill(rig.connect().queue("q"), "q", 20_000);
            assertRefused(PRECONDITION_FAILED, "unacknowledged", () -> {
                for (int i = 0; i < 20_000; i++) {
                    peer.get("q");
                }
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "5, 5", "5, 1 1 3"})
    void aChannelsPrefetchIsSharedEvenlyAmongItsQueues(int prefetch, String acksAtOnce) {
        int[] steps =
                Stream.of(acksAtOnce.split(" ")).mapToInt(Integer::parseInt).toArray();
        try (Rig rig = Rig.inMemory()) {
            Peer peer = rig.connect();
            peer.session.setSessionPrefetch(prefetch);
            List<Inbox> inboxes = new ArrayList<>();
            for (String queue : List.of("a", "b", "c")) {
                inboxes.add(fill(peer.queue(queue), queue, 1000).consume(queue, 0));
            }
            for (int round = 1, acked = steps[0]; acked < 900; acked += steps[round++ % steps.length]) {
                rig.settle();
                peer.session.ack(acked, Span.SESSION);
            }
            assertThat(inboxes).allSatisfy(inbox -> assertThat(inbox.bodies()).hasSizeBetween(290, 310));
        }
    }

    @Test
    void aBacklogThatExpiresAtOnceLeavesItsQueueNoFasterThanItsDeadLettersGo() {
        int count = 200_000;
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("dead").bind("dead", "amq.fanout", "");
            peer.queue("q", Map.of("x-message-ttl", 1000, "x-dead-letter-exchange", "amq.fanout"));
            fill(peer, "q", count);
            rig.advance(1000);
            Inbox reader = peer.consumeNoAck("q");

            List<Long> inQueues = new ArrayList<>();
            rig.until(() -> {
                Totals totals = rig.broker.administration().totals();
                inQueues.add(totals.ready());
                return totals.ready() == count && peer.depth("dead") == count;
            });
            assertThat(inQueues.stream().min(Comparator.naturalOrder())).get().matches(least -> least > count - 50_000);
            assertThat(reader.bodies()).isEmpty();
        }
    }

    private static Peer fill(Peer peer, String queue, int count) {
        for (int sent = 0; sent < count; sent += 1000) {
            peer.send(queue, Peer.persistent(), "x".repeat(1000).split("")).sync();
        }
        return peer;
    }
}
