package io.turnout.broker;

import static io.turnout.broker.Peer.persistent;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.Span;
import io.turnout.engine.Event;
import io.turnout.journal.Journal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A dead letter goes by all its message's keys, the {@code BCC} ones too, which nobody is shown. */
class BlindCopyTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDeadLetterGoesToEachKeyOverSeveralHops(boolean journalled) {
        try (Rig rig = journalled ? Rig.on(directory) : Rig.inMemory()) {
            Peer peer = publish(rig);
            peer.queue("second", Map.of("x-dead-letter-exchange", "amq.direct")).bind("second", "amq.topic", "blind");
            peer.queue("last").bind("last", "amq.direct", "blind");

            reject(peer, "first");
            assertEachKeyHasACopy(peer);
            reject(peer, "second");
            assertThat(peer.drain("last")).containsExactly("a");
        }
    }

    @Test
    void theKeysOutlastARestartAndRetention() {
        try (Rig rig =
                Rig.of(engine -> Journal.builder(directory).retainBytes(4 << 20).attach(engine), Rig.MEMORY)) {
            Peer peer = publish(rig);
            String filler = "x".repeat(64 << 10);
            rig.until(() -> {
                peer.publish("amq.direct", "nowhere", filler).sync();
                rig.advance(300);
                return rig.journal.info().firstSequence() > 100;
            });
        }
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect();
            reject(peer, "first");
            assertEachKeyHasACopy(peer);
        }
    }

    @Test
    void neitherSubscribersNorReplaysSeeTheKeys() throws InterruptedException {
        List<Event> seen = new ArrayList<>();
        try (Rig rig = Rig.on(directory)) {
            var poller = rig.engine.subscription("#").poller();
            reject(publish(rig), "first");
            rig.settle();
            rig.until(() -> poller.poll(event -> seen.add(event.copy()), 1) > 0);
            rig.journal.replay().run(event -> seen.add(event.copy()));
        }
        assertThat(seen)
                .hasSize(3)
                .allSatisfy(event ->
                        assertThat(event.headers().toMap()).containsKey("CC").doesNotContainKey("BCC"));
    }

    private static Peer publish(Rig rig) {
        Peer peer = rig.connect().queue("first", Map.of("x-dead-letter-exchange", "amq.topic"));
        for (String key : List.of("first", "open", "blind")) {
            peer.queue("for " + key).bind("for " + key, "amq.topic", key);
        }
        peer.send("first", persistent().header("CC", List.of("open")).header("BCC", List.of("blind")), "a")
                .sync();
        return peer;
    }

    private static void reject(Peer peer, String queue) {
        Inbox.Item item = peer.get(queue);
        assertThat(item.headers()).doesNotContainKey("BCC");
        peer.session.reject(item.tag(), Span.ONE, false);
    }

    private static void assertEachKeyHasACopy(Peer peer) {
        for (String key : List.of("first", "open", "blind")) {
            assertThat(peer.drainItems("for " + key))
                    .as(key)
                    .singleElement()
                    .satisfies(item -> assertThat(item.headers().toString())
                            .contains("open")
                            .doesNotContain("blind"));
        }
    }
}
