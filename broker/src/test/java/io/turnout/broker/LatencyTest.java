package io.turnout.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.turnout.broker.spi.Span;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LatencyTest {
    private final List<Integer> weights = new ArrayList<>();

    @Test
    void fewSamplesStandForManyDeliveriesAndEachSecondStartsAfresh() {
        try (Rig rig = Rig.inMemory()) {
            Peer peer = rig.connect().queue("q");
            peer.consumeNoAck("q");
            rig.broker.sampleLatency((nanos, deliveries) -> weights.add(deliveries));
            for (int i = 0; i < 30_000; i++) {
                peer.send("q", "");
                rig.broker.poll();
            }
            assertThat(weights).hasSizeLessThan(700);
            assertThat(weights.stream().mapToInt(weight -> weight).sum()).isCloseTo(30_000, withinPercentage(2));

            weights.clear();
            rig.pass(1000);
            peer.send("q", "a", "b");
            rig.settle();
            assertThat(weights).containsExactly(1, 1);
        }
    }

    @Test
    void aWaitInTheQueueCountsButRepeatsAndHistoryDoNot(@TempDir Path directory) throws InterruptedException {
        try (Rig rig = Rig.on(directory)) {
            List<Long> samples = new ArrayList<>();
            rig.broker.sampleLatency((nanos, deliveries) -> samples.add(nanos));
            Peer peer = rig.connect().queue("q").bind("q", "amq.topic", "#").publish("amq.topic", "k", "a");
            rig.settle();
            Thread.sleep(20);
            Inbox inbox = peer.consume("q", 1);
            peer.session.reject(inbox.last().tag(), Span.ONE, true);
            assertThat(inbox.await(2)).containsExactly("a", "a");
            peer.queue("later").bind("later", "amq.topic", "#");
            assertThat(peer.consumeFrom("later", "first").await(1)).containsExactly("a");

            assertThat(samples).hasSize(1);
            assertThat(samples.get(0)).isBetween(18_000_000L, 60_000_000_000L);
        }
    }
}
