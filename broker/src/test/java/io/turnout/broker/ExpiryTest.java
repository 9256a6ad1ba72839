package io.turnout.broker;

import static io.turnout.broker.Peer.properties;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.Span;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExpiryTest extends InMemory {
    private static Map<String, Object> toDead(String queue, String name, Object value) {
        return Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", queue, name, value);
    }

    @SuppressWarnings("unchecked") // the header's documented form
    private static List<Map<String, Object>> deaths(Inbox.Item item) {
        return (List<Map<String, Object>>) item.headers().get("x-death");
    }

    @Test
    void theShorterTimeToLiveCountsAndOnlyAtTheFront() {
        peer.queue("q", Map.of("x-message-ttl", 100));
        peer.send("q", properties().expiration("10"), "first")
                .send("q", properties().expiration("500"), "second");
        peer.send("q", properties().expiration("10"), "third");
        rig.settle();
        rig.pass(10);
        assertThat(peer.depth("q")).isEqualTo(2);
        rig.pass(89);
        assertThat(peer.depth("q")).isEqualTo(2);
        rig.pass(1);
        assertThat(peer.depth("q")).isZero();
    }

    @Test
    void noTimeToLiveMeansNowOrNever() {
        Inbox inbox = peer.queue("q", Map.of("x-message-ttl", 0)).consume("q", 1);
        peer.send("q", "now", "never");
        peer.session.ack(inbox.last().tag(), Span.ONE);
        assertThat(inbox.bodies()).containsExactly("now");
    }

    @Test
    void aRequeuedMessageKeepsItsDeadline() {
        long tag = peer.queue("q", Map.of("x-message-ttl", 100))
                .send("q", "a")
                .get("q")
                .tag();
        rig.pass(100);
        peer.session.reject(tag, Span.ONE, true);
        assertThat(peer.get("q")).isNull();
    }

    @Test
    void anUnusedQueueExpires() {
        Inbox inbox = peer.queue("q", Map.of("x-expires", 100)).consume("q", 0);
        rig.pass(500);
        inbox.consumer.cancel();
        rig.pass(99);
        peer.get("q");
        rig.pass(99);
        assertThat(peer.has("q")).isTrue();
        rig.pass(1);
        assertThat(peer.has("q")).isFalse();
    }

    @Test
    void eachOverflowModeKeepsWhatItShould() {
        peer.queue("dead")
                .queue("head", toDead("dead", "x-max-length-bytes", 4))
                .send("head", "aa", "bb", "c");
        assertThat(peer.drain("head")).containsExactly("bb", "c");
        assertThat(peer.drain("dead")).containsExactly("aa");

        for (String mode : List.of("reject-publish", "reject-publish-dlx")) {
            Map<String, Object> arguments = new HashMap<>(toDead("dead", "x-max-length", 1));
            arguments.put("x-overflow", mode);
            assertThat(peer.queue(mode, arguments).send(mode, "in", mode).drain(mode))
                    .containsExactly("in");
        }
        assertThat(peer.drain("dead")).containsExactly("reject-publish-dlx");
    }

    @Test
    void aDeadLetterSaysHowItDied() {
        peer.queue("dead").queue("q", toDead("dead", "x-max-length", 9)).bind("q", "amq.topic", "a.*");
        Peer.publish(
                peer.session, "amq.topic", "a.b", properties().expiration("5").header("CC", List.of("c")), "body", 0);
        rig.settle();
        rig.pass(5);
        Inbox.Item item = peer.get("dead");
        assertThat(item.key()).isEqualTo("dead");
        assertThat(item.properties().expiration()).isNull();
        assertThat(item.headers())
                .doesNotContainKey("CC")
                .containsEntry("x-first-death-reason", "expired")
                .containsEntry("x-first-death-queue", "q")
                .containsEntry("x-first-death-exchange", "amq.topic");
        assertThat(deaths(item)).hasSize(1);
        assertThat(deaths(item).get(0))
                .containsEntry("count", 1L)
                .containsEntry("routing-keys", List.of("a.b", "c"))
                .containsEntry("original-expiration", "5")
                .containsKey("time");
    }

    @Test
    void aRetryLoopGoesOnAndCounts() {
        peer.queue("work", toDead("wait", "x-max-length", 9)).queue("wait", toDead("work", "x-message-ttl", 10));
        peer.send("work", "job");
        for (int round = 0; round < 3; round++) {
            peer.session.reject(peer.get("work").tag(), Span.ONE, false);
            rig.settle();
            rig.pass(10);
        }
        assertThat(deaths(peer.get("work")))
                .extracting(death -> death.get("queue") + " " + death.get("reason") + " " + death.get("count"))
                .containsExactly("wait expired 3", "work rejected 3");
    }

    @Test
    void aCycleWithNoRejectionEnds() {
        peer.queue("a", toDead("b", "x-message-ttl", 0))
                .queue("b", toDead("a", "x-message-ttl", 10))
                .send("a", "body");
        assertThat(peer.depth("b")).isEqualTo(1);
        rig.pass(10);
        assertThat(peer.depth("a") + peer.depth("b")).isZero();
    }

    @Test
    void timeToLiveIsKeptWhenTheClockIsSetBackOrThenForwardAgain(@TempDir Path directory) {
        long hour = 3_600_000;
        try (Rig rig = Rig.on(directory)) {
            Peer peer =
                    rig.connect().queue("q", Map.of("x-message-ttl", 60_000)).send("q", "a");
            rig.settle();
            rig.pass(-hour);
            rig.pass(hour);
            assertThat(peer.depth("q")).isOne();
            rig.pass(-hour);
            IntStream.range(0, 59).forEach(second -> rig.pass(1000));
            assertThat(peer.depth("q")).isOne();
            rig.pass(1000);
            assertThat(peer.depth("q")).isZero();
            peer.send("q", Peer.persistent(), "b").sync();
        }
        try (Rig rig = Rig.on(directory)) { // whose clock is an hour on from that message's
            assertThat(rig.connect().depth("q")).isZero();
        }
    }

    @Test
    void aQuorumQueueGivesUpAtItsDeliveryLimit() {
        Map<String, Object> arguments = new HashMap<>(toDead("dead", "x-delivery-limit", 1));
        arguments.put("x-queue-type", "quorum");
        peer.queue("dead").queue("q", arguments).send("q", "poison");
        peer.session.reject(peer.get("q").tag(), Span.ONE, true);
        Inbox.Item again = peer.get("q");
        assertThat(again.headers()).containsEntry("x-delivery-count", 1L);
        peer.session.reject(again.tag(), Span.ONE, true);
        assertThat(peer.get("q")).isNull();
        assertThat(peer.get("dead").headers()).containsEntry("x-first-death-reason", "delivery_limit");
    }
}
