package io.turnout.broker;

import static io.turnout.broker.Peer.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.Span;
import io.turnout.broker.spi.Totals;
import io.turnout.broker.spi.Traffic;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.journal.Journal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Dead letters whose targets are full or missing. */
class AtLeastOnceTest {
    private static final Map<String, ?> FULL_AT_TEN = Map.of("x-max-length", 10, "x-overflow", "reject-publish");
    private static final Map<String, ?> EXPIRES = Map.of("x-message-ttl", 0);

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFullTargetGetsEveryLetterInOrder(boolean journalled) {
        try (Rig rig = journalled ? Rig.on(directory) : Rig.inMemory()) {
            Peer peer = source(rig, EXPIRES).queue("target", FULL_AT_TEN).bind("target", "dead", "#");
            peer.send("source", bodies(100)).sync();
            assertThat(peer.depth("target")).isEqualTo(10);

            assertThat(peer.consumeNoAck("target").await(100)).containsExactly(bodies(100));
        }
    }

    @Test
    void waitingRepeatsNothingToOtherQueuesOrTheRing() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = source(rig, EXPIRES).queue("full", FULL_AT_TEN).queue("open");
            peer.bind("full", "dead", "#").bind("open", "dead", "#");
            peer.send("source", bodies(30)).sync();
            rig.settle();
            long published = ((EngineAccess) rig.engine).lastSequence();

            for (int second = 0; second < 5; second++) {
                peer.queue("routing changes " + second);
                rig.pass(1000);
            }
            assertThat(((EngineAccess) rig.engine).lastSequence()).isEqualTo(published);
            assertThat(totals(rig).deadLetters()).isEqualTo(20);

            assertThat(peer.drain("full")).containsExactly(bodies(30));
            assertThat(peer.drain("open")).containsExactly(bodies(30));
            assertThat(totals(rig).deadLetters()).isZero();
        }
    }

    @Test
    void aDeletedQueueTakesNoLetterWhileItsBindingsGo() {
        try (Rig rig = Rig.inMemory()) {
            Peer peer = source(rig, EXPIRES).queue("target", FULL_AT_TEN);
            IntStream.range(0, 10_000).forEach(i -> peer.bind("target", "dead", "key." + i));
            peer.bind("target", "dead", "#").send("source", bodies(30)).sync();
            assertThat(totals(rig).deadLetters()).isEqualTo(20);

            peer.topology.deleteQueue("target", false, false);
            rig.pass(1000);
            assertThat(totals(rig).deadLetters()).isEqualTo(20);
            peer.queue("next").bind("next", "dead", "#");
            rig.pass(1000);
            assertThat(peer.drain("next"))
                    .containsExactlyElementsOf(List.of(bodies(30)).subList(10, 30));
        }
    }

    @Test
    void lettersWaitForAMissingExchangeAndThenForAQueue() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = source(rig, EXPIRES);
            peer.topology.deleteExchange("dead", false);
            peer.send("source", "0", "1").sync();
            rig.pass(1000);
            declareExchange(peer);
            peer.send("source", "2").sync();
            rig.pass(1000);

            peer.queue("target").bind("target", "dead", "#").send("source", "3");
            rig.pass(1000);
            assertThat(peer.drain("target")).containsExactly(bodies(4));
        }
    }

    @Test
    void aLetterWithNoRouteHoldsUpNoOther() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = source(rig, EXPIRES)
                    .bind("source", "amq.topic", "#")
                    .queue("a")
                    .bind("a", "dead", "a");
            peer.publish("amq.topic", "b", "for b")
                    .publish("amq.topic", "a", "for a")
                    .sync();
            rig.pass(1000);
            assertThat(peer.drain("a")).containsExactly("for a");

            peer.queue("b").bind("b", "dead", "b");
            rig.pass(1000);
            assertThat(peer.drain("b")).containsExactly("for b");
        }
    }

    @Test
    void aLetterThatCanNeverFitHoldsUpNoOther() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = source(rig, EXPIRES)
                    .queue("small", Map.of("x-max-length-bytes", 5, "x-overflow", "reject-publish"));
            peer.bind("small", "dead", "#").send("source", "too large", "a").sync();
            rig.pass(1000);
            assertThat(peer.drain("small")).containsExactly("a");

            peer.queue("large").bind("large", "dead", "#");
            rig.pass(1000);
            assertThat(peer.drain("large")).containsExactly("too large");
        }
    }

    @Test
    void lettersFollowTheBindingsWhenAFullTargetIsReplaced() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = source(rig, EXPIRES).queue("full", FULL_AT_TEN).bind("full", "dead", "#");
            peer.send("source", bodies(12)).sync();
            rig.settle();

            peer.topology.deleteQueue("full", false, false);
            peer.queue("next").bind("next", "dead", "#");
            rig.pass(1000);
            assertThat(peer.drain("next")).containsExactly("10", "11");
        }
    }

    @Test
    void rejectedLettersGoOnWaitingAfterAStopOrACrash(@TempDir Path crashed) throws IOException {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = source(rig, NONE).queue("target", FULL_AT_TEN).bind("target", "dead", "#");
            peer.send("source", bodies(30)).consume("source", 0).await(30);
            peer.session.reject(0, Span.SESSION, false);
            rig.settle();
            peer.send("source", "alive").sync();
            rig.copyAsIfKilled(crashed);
        }
        for (Path restarted : List.of(directory, crashed)) {
            try (Rig rig = Rig.on(restarted)) {
                Peer peer = rig.connect();
                assertThat(peer.drain("source")).containsExactly("alive");
                Inbox target = peer.consumeNoAck("target");
                assertThat(target.await(30)).containsExactly(bodies(30));
                assertThat(target.last().headers().get("x-first-death-reason")).hasToString("rejected");
            }
        }
    }

    @Test
    void aRestartRepeatsNothingToTargetsThatHaveALetter(@TempDir Path crashed) throws IOException {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = source(rig, EXPIRES).queue("open").bind("open", "dead", "#");
            peer.queue("full", FULL_AT_TEN).bind("full", "dead", "#");
            peer.queue("fuller", Map.of("x-max-length", 3, "x-overflow", "reject-publish"));
            peer.bind("fuller", "dead", "#").send("source", bodies(30)).sync();
            assertThat(peer.depth("open")).isEqualTo(30);
            peer.send("nowhere", Peer.persistent(), "to sync").sync();
            rig.copyAsIfKilled(crashed);
        }
        for (Path restarted : List.of(directory, crashed)) {
            try (Rig rig = Rig.on(restarted)) {
                Peer peer = rig.connect();
                List<Inbox> inboxes = List.of("open", "full", "fuller").stream()
                        .map(peer::consumeNoAck)
                        .toList();
                rig.until(() -> totals(rig).deadLetters() == 0);
                for (Inbox inbox : inboxes) {
                    assertThat(inbox.await(30)).containsExactly(bodies(30));
                    assertThat(String.valueOf(inbox.last().headers().get("x-death")))
                            .contains("count=1");
                }
            }
        }
    }

    @Test
    void aLetterThatAnotherQueueHasTakenGoesWithItsFullTarget() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = source(rig, EXPIRES).queue("full", FULL_AT_TEN).queue("open");
            peer.bind("full", "dead", "#").bind("open", "dead", "#");
            peer.send("source", bodies(30)).sync();
            peer.topology.deleteQueue("full", false, false);
            rig.until(() -> totals(rig).deadLetters() == 0);
            assertThat(peer.drain("open")).containsExactly(bodies(30));
        }
    }

    @Test
    void aPurgeLeavesOtherQueuesLettersInLine() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = source(rig, EXPIRES).queue("other", atLeastOnce(EXPIRES));
            peer.queue("target", FULL_AT_TEN).bind("target", "dead", "#");
            peer.send("source", bodies(20)).sync();
            peer.send("other", "a", "b").sync();
            peer.topology.purgeQueue("source");
            assertThat(peer.consumeNoAck("target").await(12)).endsWith("9", "a", "b");
        }
    }

    @Test
    void waitingLettersCountTowardTheSourcesLimitUntilItIsPurged() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = source(rig, Map.of("x-message-ttl", 0, "x-max-length", 2));
            for (String body : bodies(3)) {
                Peer.publish(peer.session, "", "source", Peer.persistent(), body, Traffic.CONFIRM);
            }
            peer.sync();
            assertThat(peer.told).contains("refused 3").doesNotContain("refused 2");

            peer.topology.purgeQueue("source");
            peer.queue("target").bind("target", "dead", "#").send("source", "after");
            rig.pass(1000);
            assertThat(peer.drain("target")).containsExactly("after");
            assertThat(totals(rig).memoryBytes()).isZero();
        }
    }

    @Test
    void aLetterCanGoBackToItsOwnFullQueue() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = source(rig, Map.of("x-max-length", 1)).bind("source", "dead", "#");
            peer.session.reject(peer.send("source", "a").get("source").tag(), Span.ONE, false);
            rig.settle();
            assertThat(peer.drain("source")).containsExactly("a");
        }
    }

    @Test
    void fullQueuesThatDeadLetterIntoEachOtherKeepMoving() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = source(rig, Map.of("x-max-length", 2, "x-dead-letter-routing-key", "other"));
            peer.queue("other", atLeastOnce(Map.of("x-max-length", 2, "x-dead-letter-routing-key", "source")));
            peer.bind("source", "dead", "source").bind("other", "dead", "other");
            peer.send("source", "a", "b").send("other", "c", "d");
            for (String queue : List.of("source", "source", "other", "other")) {
                assertThat(peer.get(queue)).isNotNull();
            }
            peer.session.reject(0, Span.SESSION, false);
            rig.settle();
            assertThat(peer.drain("other")).containsExactly("a", "b");
            assertThat(peer.drain("source")).containsExactly("c", "d");
        }
    }

    @Test
    void lettersFlowEvenWhenTheyHaveExhaustedMemory() {
        List<String> targets =
                IntStream.range(0, 20).mapToObj(number -> "target " + number).toList();
        try (Rig rig = Rig.of(engine -> Journal.attach(engine, directory), 1 << 20)) {
            Peer peer = source(rig, NONE);
            targets.forEach(target -> peer.queue(target, FULL_AT_TEN).bind(target, "dead", "#"));
            peer.send("source", bodies(3000)).consume("source", 0).await(3000);
            peer.session.reject(0, Span.SESSION, false);
            rig.until(() -> rig.broker.shortage() != null);

            List<Inbox> inboxes = targets.stream().map(peer::consumeNoAck).toList();
            inboxes.forEach(inbox -> assertThat(inbox.await(3000)).containsExactly(bodies(3000)));
            assertThat(rig.broker.shortage()).isNull();
        }
    }

    @Test
    void aPurgeTakesLettersThatHaveYetToBeSent() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = source(rig, NONE);
            peer.send("source", bodies(30_000)).consume("source", 0).await(30_000);
            peer.session.reject(0, Span.SESSION, false);
            peer.topology.purgeQueue("source");
            assertThat(totals(rig).deadLetters()).isZero();
        }
    }

    @Test
    void aRouteForALaterLetterIsFoundBehindManyThatHaveNone() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = source(rig, EXPIRES).bind("source", "amq.topic", "late").queue("target");
            peer.send("source", bodies(100_000))
                    .publish("amq.topic", "late", "found")
                    .sync();
            peer.queue("routing changes");
            rig.pass(100);

            peer.bind("target", "dead", "late");
            rig.pass(100);
            rig.pass(900);
            assertThat(peer.consumeNoAck("target").await(1)).containsExactly("found");
        }
    }

    @Test
    void otherDeadLettersAreDroppedAndCounted() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("source", Map.of("x-message-ttl", 0, "x-dead-letter-exchange", "dead"));
            peer.send("source", Peer.persistent(), "no exchange").sync();
            declareExchange(peer);
            peer.send("source", Peer.persistent(), "no queue").sync();
            peer.queue("target", FULL_AT_TEN).bind("target", "dead", "#");
            peer.send("source", bodies(13)).sync();
            rig.pass(1000);

            assertThat(totals(rig).droppedDeadLetters()).isEqualTo(5);
            assertThat(peer.drain("target")).containsExactly(bodies(10));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void everyLetterArrivesOnceThroughAnyMixOfObstacles(int seed) {
        Random random = new Random(seed);
        List<String> arrived = new ArrayList<>();
        int sent = 0;
        for (int life = 0; life < 3; life++) {
            try (Rig rig = Rig.on(directory)) {
                Peer peer = source(rig, EXPIRES)
                        .queue("target", Map.of("x-max-length-bytes", 9, "x-overflow", "reject-publish"));
                for (int step = 0; step < 150; step++) {
                    switch (random.nextInt(8)) {
                        case 0 -> peer.bind("target", "dead", "#");
                        case 1 -> peer.topology.unbindQueue("target", "dead", "#", NONE);
                        case 2 -> rig.pass(random.nextInt(200));
                        case 3, 4 -> take(peer, arrived);
                        default -> peer.send("source", String.valueOf(sent++));
                    }
                }
                peer.sync();
                rig.settle();
            }
        }
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().bind("target", "dead", "#");
            rig.pass(1000);
            arrived.addAll(peer.consumeNoAck("target").await(sent - arrived.size()));
            assertThat(arrived).containsExactlyInAnyOrder(bodies(sent));
            assertThat(totals(rig).deadLetters()).isZero();
            assertThat(totals(rig).memoryBytes()).isZero();
        }
    }

    private static void take(Peer peer, List<String> arrived) {
        Inbox.Item item = peer.get("target");
        if (item != null) {
            arrived.add(item.body());
            peer.session.ack(item.tag(), Span.ONE);
        }
    }

    private static Map<String, ?> atLeastOnce(Map<String, ?> more) {
        Map<String, Object> arguments = new HashMap<>(more);
        arguments.put("x-queue-type", "quorum");
        arguments.put("x-overflow", "reject-publish");
        arguments.put("x-dead-letter-strategy", "at-least-once");
        arguments.put("x-dead-letter-exchange", "dead");
        return arguments;
    }

    private static Peer source(Rig rig, Map<String, ?> more) {
        Peer peer = rig.connect().queue("source", atLeastOnce(more));
        declareExchange(peer);
        return peer;
    }

    private static void declareExchange(Peer peer) {
        peer.topology.declareExchange("dead", "topic", true, false, false, NONE);
    }

    private static Totals totals(Rig rig) {
        rig.settle();
        return rig.broker.administration().totals();
    }

    private static String[] bodies(int count) {
        return IntStream.range(0, count).mapToObj(String::valueOf).toArray(String[]::new);
    }
}
