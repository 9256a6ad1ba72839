package io.turnout.bridge;

import static io.turnout.bridge.Site.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Engine;
import io.turnout.engine.Event;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.journal.Journal;
import io.turnout.testsupport.ActiveMqNode;
import io.turnout.testsupport.Cable;
import io.turnout.transport.amqp.Amqp;
import io.turnout.transport.common.WireServer;
import io.turnout.transport.stomp.Stomp;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two sites, linked through a third engine. */
class BridgeTest {
    @TempDir
    Path directory;

    @AutoClose
    private final Engine hub = Engine.start();

    private final InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private final WireServer server = WireServer.builder(hub)
            .listen(Amqp.protocol(), anyPort)
            .listen(Stomp.protocol(), anyPort)
            .start();

    @ParameterizedTest
    @ValueSource(strings = {"amqp", "stomp"})
    void outagesAndRestartsAtEitherEndLoseNothing(String protocol) throws Exception {
        try (Cable cable = new Cable(server.address(protocol).getPort())) {
            String address = address(protocol, cable.port());
            try (Site receiver = site("receiver")) {
                eventually(receiver.bridge(address, bridge -> bridge.inbound("n.#"))::isConnected);
            }
            cable.cut();
            try (Site sender = site("sender")) {
                sender.engine.publisher().publish("n.x", "before the bridge".getBytes(UTF_8));
                sender.bridge(address, bridge -> bridge.outbound("n.#"));
                sender.publish(0, 100);
                eventually(() -> !sender.errors.isEmpty());
            }
            cable.mend();
            try (Site sender = site("sender");
                    Site receiver = site("receiver")) {
                sender.publish(100, 200);
                Bridge out = sender.bridge(address, bridge -> bridge.outbound("n.#"));
                receiver.bridge(address, bridge -> bridge.inbound("n.#"));
                receiver.awaitAll(200);

                sender.publish(200, 5_000);
                cable.cut();
                eventually(() -> !out.isConnected());
                sender.publish(5_000, 6_000);
                cable.mend();
                receiver.awaitAll(6_000);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"amqp", "stomp"})
    void bothWaysAtOnceNothingLoopsOrComesTwice(String protocol) {
        checkBothWays(address(protocol, server.address(protocol).getPort()), "", "");
    }

    @Test
    void editingTheInboundPatternsLosesNoBacklog() {
        String address = address("amqp", server.address("amqp").getPort());
        try (Site site = site("site")) {
            eventually(site.bridge(address, bridge -> bridge.inbound("n.x", "old"))::isConnected);
        }
        hub.publisher().publish("n.x", "backlog".getBytes(UTF_8));
        try (Site site = site("site")) {
            eventually(site.bridge(address, bridge -> bridge.inbound("n.#", "n.x"))::isConnected);
            hub.publisher().publish("n.x", "both".getBytes(UTF_8));
            hub.publisher().publish("n.y", "new".getBytes(UTF_8));

            eventually(() -> site.bodies.contains("both") && site.bodies.contains("new"));
            assertThat(site.bodies).containsExactlyInAnyOrder("backlog", "both", "new");
            assertThat(site.errors.peek()).hasMessageContaining(".old, which grows");
        }
    }

    @Test
    @Tag("interop")
    void throughActiveMq() throws InterruptedException {
        try (ActiveMqNode node = ActiveMqNode.start()) {
            checkBothWays(address("stomp", node.stompPort()), "?client-id=one", "?client-id=two");
        }
    }

    @Test
    void theCursorPassesWhatStaysHomeAndStopsAtWhatIsRefused() {
        try (Site site = site("site")) {
            site.bridge(
                    address("amqp", server.address("amqp").getPort()),
                    bridge -> bridge.outbound("n.#").remoteExchange("late"));
            long private1 = site.engine.publisher().publish("private", new byte[0]);
            eventually(() -> site.journal.cursor("bridge.bridge").position() == private1);
            site.engine
                    .publisher()
                    .draft("n.x")
                    .properties(new PropertiesBuilder().userId("local"))
                    .publish(new byte[0]);
            eventually(() -> !site.errors.isEmpty());
            assertThat(site.errors.peek()).hasMessageContaining("late");
            assertThat(site.journal.cursor("bridge.bridge").position()).isEqualTo(private1);

            hub.declareExchange("late", ExchangeType.TOPIC);
            eventually(() -> site.journal.cursor("bridge.bridge").position() > private1);
        }
    }

    @Test
    void credentialsStayOutAndManyHeadersComeIn() {
        try (Site site = site("site")) {
            Queue<Event> events = new ConcurrentLinkedQueue<>();
            site.engine.subscribe("#", event -> events.add(event.copy()));
            eventually(
                    site.bridge(address("stomp", server.address("stomp").getPort()), bridge -> bridge.inbound("#"))
                            ::isConnected);
            PropertiesBuilder properties = new PropertiesBuilder().header("GOSS_SUBJECT", "token");
            IntStream.range(0, 1_000).forEach(number -> properties.header("h" + number, "v"));
            hub.publisher().publish("pnnl.goss.token.topic", "password".getBytes(UTF_8));
            hub.publisher().draft("output").properties(properties).publish(new byte[0]);

            eventually(() -> !events.isEmpty());
            assertThat(events.peek().key()).hasToString("output");
            assertThat(events.peek().headers().toMap()).containsKey("h999").doesNotContainKey("GOSS_SUBJECT");
        }
    }

    @Test
    void aPatternThatTheJournalLeavesOutIsRefused() {
        BridgeBuilder bridge = Bridge.to(address("amqp", server.address("amqp").getPort()));
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.builder(directory).record("n.#").attach(engine);

            assertThatThrownBy(() -> bridge.outbound("other.#").start(engine, journal))
                    .hasMessageContaining("[other.#]");
            assertThatThrownBy(() -> bridge.outbound("n.#").inbound("in.#").start(engine, journal))
                    .hasMessageContaining("[in.#]");
            eventually(bridge.inbound("n.#").start(engine, journal)::isConnected);
        }
    }

    private void checkBothWays(String address, String oneSuffix, String twoSuffix) {
        try (Site one = site("one");
                Site two = site("two")) {
            eventually(one.bridge(
                    address + oneSuffix, bridge -> bridge.outbound("n.#").inbound("n.#"))::isConnected);
            eventually(two.bridge(
                    address + twoSuffix, bridge -> bridge.outbound("n.#").inbound("n.*", "n.#"))::isConnected);
            for (int round = 0; round < 6; round++) { // an echo of one round would show in a later one
                int count = round + 1;
                (round % 2 == 0 ? one : two).publish(round, count);
                eventually(() -> one.bodies.size() >= count && two.bodies.size() >= count);
            }

            assertThat(one.bodies).containsExactly("0", "1", "2", "3", "4", "5");
            assertThat(two.bodies).containsExactly("0", "1", "2", "3", "4", "5");
        }
    }

    private Site site(String name) {
        return new Site(directory.resolve(name));
    }

    private static String address(String protocol, int port) {
        return protocol + "://guest:guest@127.0.0.1:" + port;
    }
}
