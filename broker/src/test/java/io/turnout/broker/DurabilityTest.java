package io.turnout.broker;

import static io.turnout.broker.Peer.NONE;
import static io.turnout.broker.Peer.assertRefused;
import static io.turnout.broker.Peer.persistent;
import static io.turnout.broker.spi.ReplyCode.ACCESS_REFUSED;
import static io.turnout.broker.spi.ReplyCode.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.Span;
import io.turnout.broker.spi.Topology;
import io.turnout.broker.spi.Traffic;
import io.turnout.engine.Engine;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.journal.Journal;
import io.turnout.journal.spi.JournalAccess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DurabilityTest {
    @TempDir
    Path directory;

    @Test
    void durableTopologyComesBackAndTheRestDoesNot() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("q", Map.of("x-max-length", 2)).queue("deleted");
            Topology topology = peer.topology;
            topology.declareExchange("outer", "direct", true, false, false, Map.of("alternate-exchange", "inner"));
            topology.declareExchange("inner", "headers", true, false, true, NONE);
            topology.declareExchange("brief", "fanout", false, false, false, NONE);
            rig.engine.declareExchange("own", ExchangeType.TOPIC);
            topology.bindQueue("q", "inner", "", Map.of("x-match", "any", "kind", "a"));
            peer.bind("q", "brief", "").bind("q", "own", "#").bind("q", "amq.topic", "gone");
            topology.unbindQueue("q", "amq.topic", "gone", NONE);
            topology.declareQueue("transient", false, false, false, NONE);
            topology.declareQueue("exclusive", true, true, false, NONE);
            topology.declareQueue("auto", true, false, true, NONE);
            peer.consume("auto", 0);
            peer.send("deleted", persistent(), "a").topology.deleteQueue("deleted", false, false);
            rig.engine.virtualHost("other");
            new Peer(rig, User.guest(), "other")
                    .queue("far")
                    .send("far", persistent(), "away")
                    .sync();
        }
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("q", Map.of("x-max-length", 2));
            assertThat(Stream.of("auto", "deleted", "transient", "exclusive").filter(peer::has))
                    .containsExactly("auto");
            assertRefused(NOT_FOUND, "brief", () -> peer.topology.checkExchange("brief"));
            assertRefused(ACCESS_REFUSED, "internal", () -> peer.publish("inner", "", "a"));
            peer.publish("own", "k", "dropped").publish("own", "k", "own").publish("amq.topic", "gone", "unbound");
            Peer.publish(peer.session, "outer", "k", Peer.properties().header("kind", "a"), "alternate", 0);
            assertThat(peer.drain("q")).containsExactly("own", "alternate");
            assertThat(new Peer(rig, User.guest(), "other").drain("far")).containsExactly("away");
        }
    }

    @Test
    void persistentMessagesComeBackUnlessAcknowledged() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect()
                    .queue("q")
                    .queue("quorum", Map.of("x-queue-type", "quorum"))
                    .queue("purged");
            peer.send("q", persistent().type("t"), "acked", "held", "ready").send("q", "transient");
            peer.send("quorum", "kept anyway")
                    .send("purged", persistent(), "a")
                    .topology
                    .purgeQueue("purged");
            peer.session.ack(peer.get("q").tag(), Span.ONE);
            peer.get("q");
        }
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect();
            assertThat(peer.drainItems("q"))
                    .extracting(item -> item.body() + " " + item.redelivered() + " "
                            + item.properties().type())
                    .containsExactly("held true t", "ready false t");
            assertThat(peer.drain("quorum")).containsExactly("kept anyway");
            assertThat(peer.drain("purged")).isEmpty();
        }
        try (Rig rig = Rig.on(directory)) {
            assertThat(rig.connect().drain("q")).isEmpty();
        }
    }

    @Test
    void prioritiesDeadlinesAndSizesComeBack() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect()
                    .queue("p", Map.of("x-max-priority", 9))
                    .queue("sized", Map.of("x-max-length-bytes", 6));
            peer.send("p", persistent().expiration("3600000"), "mortal")
                    .send("p", persistent().priority(3), "urgent");
            peer.send("sized", persistent(), "aaa", "bbb").sync();
        }
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect();
            assertThat(peer.depth("p")).isEqualTo(2);
            assertThat(peer.get("p").body()).isEqualTo("urgent");
            rig.pass(3_600_000);
            assertThat(peer.depth("p")).isZero();
            assertThat(peer.send("sized", "c").drain("sized")).containsExactly("bbb", "c");
        }
    }

    @Test
    void aConfirmMeansSynced() {
        try (Rig rig = Rig.of(
                engine -> Journal.builder(directory)
                        .syncInterval(Duration.ofHours(1))
                        .attach(engine),
                Rig.MEMORY)) {
            Peer peer = rig.connect().queue("q");
            for (int i = 1; i <= 50; i++) {
                Peer.publish(peer.session, "", i % 2 == 0 ? "q" : "nowhere", persistent(), "a", Traffic.CONFIRM);
                long number = i;
                rig.until(() -> peer.confirmed == number);
                assertThat(rig.journal.syncedSequence()).isEqualTo(((EngineAccess) rig.engine).lastSequence());
            }
        }
    }

    @Test
    void aReceiptCoversAPersistentMessageThatWaitedBehindAnEarlierConfirm() {
        try (Rig rig = Rig.of(
                engine -> Journal.builder(directory)
                        .syncInterval(Duration.ofHours(1))
                        .attach(engine),
                Rig.MEMORY)) {
            EngineAccess engine = (EngineAccess) rig.engine;
            CountDownLatch released = new CountDownLatch(1);
            rig.engine.subscribe("stall", event -> released.await());
            Peer peer = rig.connect().queue("q");
            try {
                Peer.publish(peer.session, "amq.topic", "stall", Peer.properties(), "", Traffic.CONFIRM);
                IntStream.range(0, engine.ringSize()).forEach(i -> peer.send("nowhere", ""));
                peer.send("q", persistent(), "behind a full ring");
                rig.until(() -> peer.confirmed == 1);
            } finally {
                released.countDown();
            }
            peer.sync();
            assertThat(rig.journal.syncedSequence()).isEqualTo(engine.lastSequence());
        }
    }

    @Test
    void oldMessagesAreCopiedForwardSoThatRetentionGoesOn() {
        Function<Engine, Journal> bounded =
                engine -> Journal.builder(directory).retainBytes(4 << 20).attach(engine);
        for (int run = 0; run < 2; run++) {
            try (Rig rig = Rig.of(bounded, Rig.MEMORY)) {
                Peer peer = rig.connect().queue("q").send("q", persistent(), "held " + run, "ready " + run);
                peer.get("q");
                for (int round = 0; round < 3; round++) {
                    turnOverJournal(rig, peer);
                }
            }
        }
        try (Rig rig = Rig.of(bounded, Rig.MEMORY)) {
            assertThat(rig.connect().drain("q")).containsExactly("held 0", "ready 0", "held 1", "ready 1");
        }
    }

    @Test
    void retentionKeepsALongBacklog() {
        List<String> bodies =
                IntStream.range(0, 3000).mapToObj(i -> i + "x".repeat(4000)).toList();
        try (Rig rig =
                Rig.of(engine -> Journal.builder(directory).retainBytes(4 << 20).attach(engine), 1 << 20)) {
            Peer peer = rig.connect().queue("q");
            for (int from = 0; from < bodies.size(); from += 100) {
                peer.send("q", bodies.subList(from, from + 100).toArray(String[]::new))
                        .sync();
                rig.pass(1000);
            }
            assertThat(peer.consumeNoAck("q").await(bodies.size())).isEqualTo(bodies);
            turnOverJournal(rig, peer);
        }
    }

    /** Publishes to no queue until every event that is in the journal now has been deleted. */
    private static void turnOverJournal(Rig rig, Peer peer) {
        long last = ((EngineAccess) rig.engine).lastSequence();
        String filler = "x".repeat(100_000);
        rig.until(() -> {
            Peer.publish(peer.session, "amq.topic", "filler", persistent(), filler, 0);
            peer.sync();
            rig.pass(1000);
            return ((JournalAccess) rig.journal).firstSequence() > last + 1;
        });
    }
}
