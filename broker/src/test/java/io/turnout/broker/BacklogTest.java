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
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs its own {@link #main} in JVMs with limits and flags of their own. */
class BacklogTest {
    private static final boolean LONG = Boolean.getBoolean("turnout.long");
    private static final int MESSAGES = LONG ? 100_000_000 : 10_000_000;
    private static final int BODY_BYTES = 32;

    @Test
    void aBacklogWhoseIndexExceedsTheHeapSurvivesARestart(@TempDir Path directory) {
        List<Object> command =
                new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of(
                LONG ? "-Xmx256m" : "-Xmx96m", "-Dturnout.long=" + LONG, BacklogTest.class.getName(), directory));
        assertThat(Program.java(command.toArray()).output()).contains("received " + MESSAGES + " in order");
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
        } else {
            fill(Path.of(arguments[0]));
            drain(Path.of(arguments[0]));
        }
    }

    private static Rig open(Path directory) {
        return Rig.of(engine -> Journal.attach(engine, directory), BrokerSettings.defaultMemoryLimitBytes());
    }

    private static void fill(Path directory) {
        try (Rig rig = open(directory)) {
            Peer peer = rig.connect().queue("q");
            Slice nameless = new Slice();
            Slice key = Slice.of("q");
            Slice properties = Peer.persistent().encoded();
            for (int i = 0; i < MESSAGES; i++) {
                peer.session.claim(nameless, key, properties, BODY_BYTES, 0).putInt(0, i);
                peer.session.publish();
                if (i % 1000 == 0) {
                    rig.broker.poll();
                    rig.until(rig.broker::hasRoom);
                    assertThat(rig.broker.shortage()).isNull();
                }
            }
            peer.sync();
            assertThat(peer.depth("q")).isEqualTo(MESSAGES);
        }
    }

    private static void drain(Path directory) {
        try (Rig rig = open(directory)) {
            int[] inOrder = {0};
            Peer peer = rig.connect();
            peer.session.consume("q", ConsumerOptions.of(true, false, Peer.NONE), new Receiver() {
                @Override
                public void onDelivery(Delivery delivery) {
                    inOrder[0] += delivery.body().getInt(0) == inOrder[0] ? 1 : 0;
                }

                @Override
                public void onCancelled() {}
            });
            rig.until(() -> peer.depth("q") == 0);
            System.out.println("received " + inOrder[0] + " in order");
        }
    }
}
