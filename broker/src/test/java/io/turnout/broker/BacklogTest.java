package io.turnout.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.BrokerSettings;
import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.Receiver;
import io.turnout.engine.Slice;
import io.turnout.journal.Journal;
import io.turnout.testsupport.Program;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs its own {@link #main} in JVMs with limits and flags of their own. */
class BacklogTest {
    private static final boolean LONG = Boolean.getBoolean("turnout.long");
    private static final int MESSAGES = LONG ? 100_000_000 : 10_000_000;
    private static final int EXPIRING = LONG ? 5_900_000 : 500_000;
    private static final int BODY_BYTES = 32;

    @Test
    void aBacklogWhoseIndexExceedsTheHeapSurvivesARestart(@TempDir Path directory) {
        assertThat(runInSmallHeap(directory, "keep")).contains("received " + MESSAGES + " in order");
    }

    @Test
    void aBacklogThatExpiresDuringAStopArrivesAsDeadLetters(@TempDir Path directory) {
        assertThat(runInSmallHeap(directory, "expire")).contains("received " + EXPIRING + " in order");
    }

    private static String runInSmallHeap(Path directory, String fate) {
        List<Object> command =
                new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of(
                LONG ? "-Xmx256m" : "-Xmx96m", "-Dturnout.long=" + LONG, BacklogTest.class.getName(), directory, fate));
        return Program.java(command.toArray()).within(Duration.ofMinutes(10)).output();
    }

    @Test
    void aBrokerInMemoryNeedsNoFlagAndLoadsNoChronicle() {
        assertThat(Program.java("-verbose:class", BacklogTest.class.getName()).output())
                .contains("[in memory]", "io.turnout.broker.internal.queue.Queue")
                .doesNotContain("net.openhft");
    }

    public static void main(String[] arguments) {
        if (arguments.length == 0) {
            try (Rig rig = Rig.inMemory()) {
                System.out.println(rig.connect()
                        .queue("q")
                        .send("q", Peer.persistent(), "in memory")
                        .drain("q"));
            }
        } else if (arguments[1].equals("keep")) {
            fill(Path.of(arguments[0]), MESSAGES, Peer.NONE);
            try (Rig rig = open(Path.of(arguments[0]))) {
                drain(rig, "q");
            }
        } else {
            fill(Path.of(arguments[0]), EXPIRING, Map.of("x-message-ttl", 1, "x-dead-letter-exchange", "amq.fanout"));
            try (Rig rig = open(Path.of(arguments[0]))) {
                Peer peer = rig.connect();
                rig.until(() -> peer.depth("dead") >= EXPIRING);
                assertThat(peer.depth("q")).isZero();
                drain(rig, "dead");
            }
        }
    }

    private static Rig open(Path directory) {
        return Rig.of(engine -> Journal.attach(engine, directory), BrokerSettings.defaultMemoryLimitBytes());
    }

    /** The rig's clock stands still, so nothing expires before the stop. */
    private static void fill(Path directory, int count, Map<String, ?> arguments) {
        try (Rig rig = open(directory)) {
            Peer peer = rig.connect().queue("q", arguments).queue("dead").bind("dead", "amq.fanout", "");
            Slice nameless = new Slice();
            Slice key = Slice.of("q");
            Slice properties = Peer.persistent().encoded();
            for (int i = 0; i < count; i++) {
                peer.session.claim(nameless, key, properties, BODY_BYTES, 0).putInt(0, i);
                peer.session.publish();
                if (i % 1000 == 0) {
                    rig.broker.poll();
                    rig.until(rig.broker::hasRoom);
                    assertThat(rig.broker.shortage()).isNull();
                }
            }
            peer.sync();
            assertThat(peer.depth("q")).isEqualTo(count);
        }
    }

    private static void drain(Rig rig, String queue) {
        int[] inOrder = {0};
        Peer peer = rig.connect();
        peer.session.consume(queue, ConsumerOptions.of(true, false, Peer.NONE), new Receiver() {
            @Override
            public void onDelivery(Delivery delivery) {
                inOrder[0] += delivery.body().getInt(0) == inOrder[0] ? 1 : 0;
            }

            @Override
            public void onCancelled() {}
        });
        rig.until(() -> peer.depth(queue) == 0);
        System.out.println("received " + inOrder[0] + " in order");
    }
}
