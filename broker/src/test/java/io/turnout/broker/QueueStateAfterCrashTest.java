package io.turnout.broker;

import static io.turnout.broker.Peer.persistent;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.Span;
import io.turnout.journal.Journal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a consumer has been shown of a message stays true after a stop or a crash. */
class QueueStateAfterCrashTest {
    @TempDir
    Path directory;

    @TempDir
    Path crashed;

    @Test
    void aStreamOffsetIsShownOnlyOnceItIsSynced() throws IOException {
        try (Rig rig = Rig.of(
                engine -> Journal.builder(directory)
                        .syncInterval(Duration.ofHours(1))
                        .attach(engine),
                Rig.MEMORY)) {
            Peer peer = rig.connect().queue("s", Map.of("x-queue-type", "stream"));
            Inbox reader = peer.consumeFrom("s", "first");
            peer.sync();
            peer.send("s", "shown");
            rig.until(() -> !reader.items.isEmpty());
            assertThat(rig.journal.syncedSequence()).isZero();
            rig.copyAsIfKilled(crashed);
        }
        try (Rig rig = Rig.on(crashed)) {
            Peer peer = rig.connect().send("s", "next");
            peer.sync();
            assertThat(peer.consumeFrom("s", 1L).await(1)).containsExactly("next");
        }
    }

    @Test
    void aDeliveryCountGoesOn() throws IOException {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("dead").bind("dead", "amq.fanout", "");
            peer.queue(
                    "q",
                    Map.of("x-queue-type", "quorum", "x-delivery-limit", 2, "x-dead-letter-exchange", "amq.fanout"));
            peer.send("q", "poison");
            peer.session.reject(peer.get("q").tag(), Span.ONE, true);
            peer.session.reject(peer.get("q").tag(), Span.ONE, true);
            assertThat(peer.get("q").headers()).containsEntry("x-delivery-count", 2L);
            rig.copyAsIfKilled(crashed);
        }
        Rig.on(crashed).close(); // the count goes from records into a checkpoint
        for (Path restarted : List.of(directory, crashed)) {
            try (Rig rig = Rig.on(restarted)) {
                Peer peer = rig.connect();
                Inbox.Item item = peer.get("q");
                assertThat(item.headers()).containsEntry("x-delivery-count", 2L);
                peer.session.reject(item.tag(), Span.ONE, true);
                assertThat(peer.drain("q")).isEmpty();
                assertThat(peer.drain("dead")).containsExactly("poison");
            }
        }
    }

    @Test
    void aPublishersOwnDeliveryCountIsNotShown() {
        try (Rig rig = Rig.inMemory()) {
            Peer peer = rig.connect().queue("q", Map.of("x-queue-type", "quorum"));
            peer.send("q", persistent().header("x-delivery-count", 7L), "a");
            assertThat(peer.get("q").headers()).containsEntry("x-delivery-count", 0L);
        }
    }

    @Test
    void aRefusedMessageIsNotBackInItsQueueAfterAStop() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("dead").bind("dead", "amq.fanout", "");
            peer.queue(
                    "q",
                    Map.of(
                            "x-max-length",
                            1,
                            "x-overflow",
                            "reject-publish-dlx",
                            "x-dead-letter-exchange",
                            "amq.fanout"));
            peer.send("q", persistent(), "taken", "refused");
            rig.broker.endIntake();
            rig.broker.poll();
        }
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect();
            assertThat(peer.drain("q")).containsExactly("taken");
            assertThat(peer.drain("dead")).containsExactly("refused");
        }
    }

    @Test
    void whatIsStillInTheRingAtAStopReachesItsQueue() {
        try (Rig rig = Rig.on(directory)) {
            rig.connect().queue("q").sync();
            rig.engine
                    .publisher(rig.engine.exchange(""))
                    .draft("q")
                    .properties(persistent())
                    .publish(new byte[] {'a'});
        }
        try (Rig rig = Rig.on(directory)) {
            assertThat(rig.connect().drain("q")).containsExactly("a");
        }
    }
}
