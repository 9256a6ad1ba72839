package io.turnout.bridge;

import static io.turnout.bridge.Site.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.bus.BusSettings;
import io.turnout.engine.Engine;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.testsupport.Program;
import io.turnout.transport.amqp.Amqp;
import io.turnout.transport.common.WireServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BridgeCrashTest {
    private static final int EVENTS = 50_000;

    @TempDir
    Path directory;

    @Test
    void aSenderKilledInMidStreamLosesNothing() throws Exception {
        try (Site hub = new Site(directory.resolve("hub"));
                WireServer server = WireServer.builder(hub.engine)
                        .listen(Amqp.protocol(), new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                        .start()) {
            String address = "amqp://127.0.0.1:" + server.address("amqp").getPort();
            Path journal = directory.resolve("sender");
            List<Object> command = new ArrayList<>(JournalAccess.JVM_FLAGS);
            command.addAll(List.of(Sender.class.getName(), journal, address));
            try (Program sender = Program.java(command.toArray())) {
                sender.awaitLine("synced");
                eventually(() -> hub.idsByBody.size() > 100);
                sender.process().destroyForcibly().waitFor();
            }
            assertThat(hub.idsByBody.size()).isLessThan(EVENTS);

            try (Site restarted = new Site(journal)) {
                restarted.bridge(address, bridge -> bridge.outbound("n.#"));
                hub.awaitAll(EVENTS);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"amqp", "stomp"})
    void aReceiverKilledInMidStreamLosesNothingOfADurableQueue(String protocol) throws Exception {
        try (Engine engine = Engine.start();
                Served hub = new Served(WireServer.builder(engine))) {
            List<Object> command = new ArrayList<>(JournalAccess.JVM_FLAGS);
            command.addAll(List.of(Receiver.class.getName(), directory, hub.address(protocol)));
            int sent = 0;
            for (int kill = 0; kill < 3; kill++) {
                try (Program receiver = Program.java(command.toArray())) {
                    receiver.awaitLine("connected");
                    for (int end = sent + 5_000; sent < end; sent++) { // none is marked persistent
                        engine.publisher().publish("n.x", Integer.toString(sent).getBytes(UTF_8));
                    }
                    String queue = Client.queueOf(directory, "n._all");
                    eventually(() -> hub.client.channel.messageCount(queue) < 1_000);
                }
            }

            try (Site site = new Site(directory);
                    Served local = new Served(site)) {
                site.bridge(hub.address(protocol), bridge -> bridge.inbound("n.#"));
                assertThat(local.client.readThrough("kept", sent - 1).stream()
                                .distinct()
                                .toList())
                        .isEqualTo(Site.numbers(sent));
            }
        }
    }

    /** Feeds a durable queue. */
    static final class Receiver {
        public static void main(String[] arguments) throws Exception {
            Site site = new Site(Path.of(arguments[0]));
            new Served(site).client.declare("kept", Map.of(), "n.#");
            Bridge bridge = site.bridge(arguments[1], described -> described.inbound("n.#"));
            eventually(bridge::isConnected);
            System.out.println("connected");
            System.in.read();
        }
    }

    /** Publishes everything at once, and forwards it slowly. */
    static final class Sender {
        public static void main(String[] arguments) throws Exception {
            Site site = new Site(Path.of(arguments[0]));
            Bridge.to(BusSettings.of(arguments[1]).withRate(500))
                    .outbound("n.#")
                    .start(site.engine, site.journal);
            site.publish(0, EVENTS);
            site.journal.sync();
            System.out.println("synced");
            System.in.read();
        }
    }
}
