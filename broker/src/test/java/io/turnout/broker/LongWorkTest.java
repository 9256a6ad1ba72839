package io.turnout.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.ReplyCode;
import io.turnout.broker.spi.Span;
import io.turnout.engine.Engine;
import io.turnout.journal.Journal;
import io.turnout.testsupport.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Work on a whole backlog is spread over turns, while the queues go on changing. */
class LongWorkTest {
    private static final int BACKLOG = 100_000;

    private final List<String> calls = new ArrayList<>();
    private boolean checkpointWanted;

    @TempDir
    Path directory;

    @Test
    void aCheckpointTakesManyTurnsAndRecoversWhatChangedDuringIt(@TempDir Path image) throws Exception {
        List<String> expected = new ArrayList<>();
        try (Rig rig = Rig.of(this::attachWatched, Rig.MEMORY)) {
            Peer peer = rig.connect().queue("first").queue("q").queue("purged").queue("deleted");
            List.of("first", "purged", "deleted").forEach(queue -> fill(peer, queue, 100));
            expected.addAll(fill(peer, "q", BACKLOG));
            calls.clear();
            checkpointWanted = true;
            rig.broker.poll();
            assertThat(calls).contains("beginCheckpoint").doesNotContain("endCheckpoint");

            peer.topology.purgeQueue("purged");
            peer.topology.deleteQueue("deleted", false, false);
            peer.send("purged", Peer.persistent(), "after").queue("new").send("new", Peer.persistent(), "a");
            for (int turn = 0; !calls.contains("endCheckpoint"); turn++) {
                peer.session.ack(peer.get("q").tag(), Span.ONE);
                peer.send("q", Peer.persistent(), "late " + turn);
                expected.remove(0);
                expected.add("late " + turn);
                rig.broker.poll();
            }
            assertThat(expected).contains("late 3");
            peer.sync();
            Program.start("cp", "-R", directory + "/.", image).output(); // as a crash would leave it
        }
        try (Rig rig = Rig.on(image)) {
            Peer peer = rig.connect();
            assertThat(peer.consumeNoAck("q").await(BACKLOG)).isEqualTo(expected);
            assertThat(peer.drain("first")).hasSize(100);
            assertThat(peer.drain("purged")).containsExactly("after");
            assertThat(peer.drain("new")).containsExactly("a");
            assertThat(peer.has("deleted")).isFalse();
        }
    }

    @Test
    void manyDefinitionsTakeManyTurnsToo(@TempDir Path image) throws Exception {
        List<String> queues = IntStream.range(0, 3000).mapToObj(i -> "q" + i).toList();
        try (Rig rig = Rig.of(this::attachWatched, Rig.MEMORY)) {
            Peer peer = rig.connect();
            queues.forEach(peer::queue);
            peer.send("q2999", Peer.persistent(), "before").sync();
            calls.clear();
            checkpointWanted = true;
            rig.broker.poll();
            assertThat(calls).contains("beginCheckpoint").doesNotContain("endCheckpoint");

            peer.topology.deleteQueue("q0", false, false);
            peer.topology.deleteQueue("q2998", false, false);
            peer.queue("new").send("q2999", Peer.persistent(), "during");
            rig.until(() -> calls.contains("endCheckpoint"));
            peer.send("new", Peer.persistent(), "after").sync();
            Program.start("cp", "-R", directory + "/.", image).output();
        }
        try (Rig rig = Rig.on(image)) {
            Peer peer = rig.connect();
            assertThat(queues).filteredOn(queue -> !peer.has(queue)).containsExactly("q0", "q2998");
            assertThat(peer.drain("q2999")).containsExactly("before", "during");
            assertThat(peer.drain("new")).containsExactly("after");
        }
    }

    @Test
    void aPurgeSparesWhatIsDeliveredAndOutlastsACrash(@TempDir Path image) {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("q");
            fill(peer, "q", BACKLOG);
            long requeued = peer.get("q").tag();
            peer.get("q");
            peer.session.reject(requeued, Span.ONE, true);
            assertThat(peer.topology.purgeQueue("q")).isEqualTo(BACKLOG - 1);
            peer.send("q", Peer.persistent(), "after").sync();
            assertThat(peer.depth("q")).isOne();
            Program.start("cp", "-R", directory + "/.", image).output();
        }
        try (Rig rig = Rig.on(image)) {
            assertThat(rig.connect().drain("q")).containsExactly("1", "after");
        }
    }

    @Test
    void aPurgeFreesItsMemoryOverTheNextTurns() {
        try (Rig rig = Rig.of(engine -> null, BACKLOG * 240L)) {
            Peer peer = rig.connect().queue("q");
            fill(peer, "q", BACKLOG);
            assertThat(rig.broker.shortage()).isNotNull();
            assertThat(peer.topology.purgeQueue("q")).isEqualTo(BACKLOG);
            assertThat(rig.broker.shortage()).isNotNull();
            assertThat(rig.broker.prepareToSleep()).isZero();
            rig.settle();
            assertThat(rig.broker.shortage()).isNull();
        }
    }

    @Test
    void aReadyConsumerGainsOnItsBacklogHoweverMuchArrivesInATurn() {
        try (Rig rig = Rig.inMemory()) {
            Peer peer = rig.connect().queue("q");
            String[] burst = fill(peer, "q", 5000).toArray(String[]::new);
            Inbox inbox = peer.consumeNoAck("q");
            rig.broker.poll();
            assertThat(inbox.items).as("a turn is bounded").hasSizeLessThan(burst.length);
            for (int turn = 0; turn < 5; turn++) {
                peer.send("q", burst);
                rig.broker.poll();
            }
            assertThat(inbox.items).hasSize(6 * burst.length);
        }
    }

    @Test
    void deadLettersGoAsFastAsAFullQueueMakesThem() {
        try (Rig rig = Rig.inMemory()) {
            Peer peer = rig.connect()
                    .queue("dead")
                    .queue(
                            "q",
                            Map.of(
                                    "x-max-length",
                                    1,
                                    "x-dead-letter-exchange",
                                    "",
                                    "x-dead-letter-routing-key",
                                    "dead"));
            Inbox inbox = peer.consumeNoAck("dead");
            peer.send("q", Collections.nCopies(5000, "m").toArray(String[]::new));
            rig.broker.poll();
            assertThat(inbox.items).hasSize(4999);
        }
    }

    @Test
    void theLoopDoesNotSleepWhileDeadLettersCanGo() {
        try (Rig rig = Rig.inMemory()) {
            Peer peer = rig.connect().queue("q", Map.of("x-dead-letter-exchange", "amq.fanout"));
            fill(peer, "q", 5000);
            peer.session.reject(peer.consume("q", 0).last().tag(), Span.SESSION, false);
            rig.broker.poll();
            assertThat(rig.broker.prepareToSleep()).isZero();
        }
    }

    @Test
    void deadLettersThatHaveYetToGoAtAStopGoAfterIt() {
        Map<String, Object> arguments =
                Map.of("x-max-length", 1, "x-dead-letter-exchange", "", "x-dead-letter-routing-key", "dead");
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("dead").queue("q", arguments);
            peer.send("q", Peer.persistent(), "a", "b", "c");
            rig.broker.endIntake();
            Peer.assertRefused(ReplyCode.CONNECTION_FORCED, "the server is stopping", () -> peer.send("q", "late"));
        }
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect();
            assertThat(peer.consumeNoAck("dead").await(2)).containsExactly("a", "b");
            assertThat(peer.drain("q")).containsExactly("c");
        }
    }

    private static List<String> fill(Peer peer, String queue, int count) {
        List<String> bodies =
                IntStream.range(0, count).mapToObj(String::valueOf).toList();
        peer.send(queue, Peer.persistent(), bodies.toArray(String[]::new)).sync();
        return bodies;
    }

    /** Returns a real journal that asks for a checkpoint when the test wants one. */
    private Journal attachWatched(Engine engine) {
        return Proxies.withRecordLog(Journal.attach(engine, directory), real -> (proxy, method, arguments) -> {
            if (method.getName().endsWith("Checkpoint")) {
                calls.add(method.getName());
                checkpointWanted = false;
            }
            return method.getName().equals("checkpointDue")
                    ? (Object) checkpointWanted
                    : method.invoke(real, arguments);
        });
    }
}
