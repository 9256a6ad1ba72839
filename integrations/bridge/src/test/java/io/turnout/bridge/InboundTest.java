package io.turnout.bridge;

import static io.turnout.bridge.Site.eventually;
import static io.turnout.bridge.Site.numbers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.GetResponse;
import io.turnout.bus.BusSettings;
import io.turnout.engine.Engine;
import io.turnout.engine.ExchangeType;
import io.turnout.testsupport.Cable;
import io.turnout.transport.common.WireServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inbound messages whose way is blocked: by a full queue, or by a part that is missing or closed. */
class InboundTest {
    @TempDir
    Path directory;

    @AutoClose
    private final Engine hubEngine = Engine.start();

    private final Served hub;

    InboundTest() throws IOException, TimeoutException {
        hub = new Served(WireServer.builder(hubEngine));
    }

    @ParameterizedTest
    @ValueSource(strings = {"amqp", "stomp"})
    void whatAFullQueueHasNoRoomForWaitsUpstream(String protocol) throws Exception {
        try (Site site = new Site(directory);
                Served local = new Served(site)) {
            local.client.declare("small", Client.refusingAbove(10), "n.#");
            Bridge bridge = bridge(site, hub.address(protocol));
            hub.client.publish("n.x", numbers(100));
            site.awaitError("the queue small is full");
            bridge.close();
            awaitUpstream(90);

            bridge(site, hub.address(protocol));
            assertThat(takeOneByOne(local, 100)).isEqualTo(numbers(100));
            eventually(() -> site.bodies.contains("99"));
            assertThat(site.bodies).as("what another subscriber saw").containsExactlyElementsOf(numbers(100));
        }
    }

    @Test
    void whatAQueueCouldNeverHoldIsSetAsideUntilItCan() throws Exception {
        String large = "x".repeat(11);
        try (Site site = new Site(directory);
                Served local = new Served(site)) {
            local.client.declare("small", Map.of("x-max-length-bytes", 10, "x-overflow", "reject-publish"), "n.#");
            Bridge bridge = bridge(site, hub.address("amqp"));
            hub.client.publish("n.x", List.of("0", large, "just fits!", "1"));

            assertThat(takeOneByOne(local, 3)).containsExactly("0", "just fits!", "1");
            site.awaitError("aside");
            bridge.close();

            local.client.channel.queueDelete("small");
            bridge(site, hub.address("amqp"));
            eventually(() -> site.bodies.contains(large));
        }
    }

    @Test
    void patternsThatFeedOneFullQueueShareItsRoom() throws Exception {
        try (Site site = new Site(directory);
                Served local = new Served(site)) {
            local.client.declare("small", Client.refusingAbove(10), "n.#");
            eventually(site.bridge(hub.address("amqp"), bridge -> bridge.inbound("n.x", "n.y"))::isConnected);
            hub.client.publish("n.x", numbers(100).subList(0, 50));
            hub.client.publish("n.y", numbers(100).subList(50, 100));

            assertThat(takeOneByOne(local, 100)).containsExactlyInAnyOrderElementsOf(numbers(100));
            eventually(() -> site.bodies.containsAll(numbers(100)));
            assertThat(site.bodies).as("what another subscriber saw").hasSize(100);
        }
    }

    @Test
    void aMessageWhoseRoomAnotherPublisherTakesComesLater() throws Exception {
        try (Site site = new Site(directory);
                Served local = new Served(site)) {
            local.client.declare("small", Client.refusingAbove(1), "*.x");
            bridge(site, hub.address("amqp"));
            // While the server's thread is held, the rival's event is in the ring, and the queue still has room.
            Semaphore held = local.holdServer();
            try {
                long rival = site.engine.publisher().publish("rival.x", "rival".getBytes(UTF_8));
                hub.client.publish("n.x", numbers(2));
                eventually(() -> site.journal.writtenSequence() > rival);
            } finally {
                held.release();
            }
            site.awaitError("the queue small is full");

            assertThat(takeOneByOne(local, 3)).containsExactly("rival", "0", "1");
        }
    }

    @Test
    void reconnectingWhileItWaitsRepeatsNoBacklog() throws Exception {
        try (Site site = new Site(directory);
                Served local = new Served(site);
                Cable cable = new Cable(hub.port("amqp"))) {
            local.client.declare("small", Client.refusingAbove(0), "n.#");
            Bridge bridge = bridge(site, "amqp://127.0.0.1:" + cable.port());
            hub.client.publish("n.x", numbers(100));
            site.awaitError("the queue small is full");
            for (int outage = 0; outage < 3; outage++) {
                cable.cut();
                eventually(() -> !bridge.isConnected());
                cable.mend();
                eventually(bridge::isConnected);
            }
            local.client.channel.queueDelete("small");
            hub.client.publish("n.x", List.of("end"));

            eventually(() -> site.bodies.contains("end"));
            assertThat(site.bodies).containsAll(numbers(100)).hasSizeLessThan(210);
        }
    }

    @Test
    void aDeletedLocalExchangeHoldsThemUntilItIsBack() throws Exception {
        try (Site site = new Site(directory)) {
            site.engine.declareExchange("local", ExchangeType.TOPIC);
            eventually(site.bridge(
                    hub.address("amqp"), bridge -> bridge.inbound("n.#").localExchange("local"))::isConnected);
            site.engine.exchange("local").delete();
            hub.client.publish("n.x", numbers(10));
            site.awaitError("local");

            long before = site.engine.publisher().publish("other", new byte[0]);
            site.engine.declareExchange("local", ExchangeType.TOPIC);
            eventually(() -> site.journal.syncedSequence() == before + 10);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"amqp", "stomp"})
    void aDeletedUpstreamQueueIsMadeAgain(String protocol) throws Exception {
        try (Site site = new Site(directory)) {
            Bridge bridge = bridge(site, hub.address(protocol));
            hub.client.channel.queueDelete(Client.queueOf(directory, "n._all"));
            site.awaitError("lost");
            eventually(bridge::isConnected);

            hub.client.publish("n.x", numbers(10));
            eventually(() -> site.bodies.size() == 10);
        }
    }

    @Test
    void anUpstreamExchangeThatIsMadeAgainIsBoundAgain() throws Exception {
        hub.client.channel.exchangeDeclare("far", "topic");
        try (Site site = new Site(directory)) {
            eventually(site.bridge(
                    hub.address("amqp"), bridge -> bridge.inbound("n.#").remoteExchange("far"))::isConnected);
            hub.client.channel.exchangeDelete("far");
            hub.client.channel.exchangeDeclare("far", "topic");
            eventually(hubEngine.exchange("far")::hasBindings);

            hub.client.channel.basicPublish("far", "n.x", null, "again".getBytes(UTF_8));
            eventually(() -> site.bodies.contains("again"));
        }
    }

    @Test
    void aClosedJournalEndsTheBridgeAndLeavesThemUpstream() throws Exception {
        try (Site site = new Site(directory)) {
            Bridge bridge =
                    site.bridge(hub.address("amqp"), it -> it.inbound("n.#").queueType("quorum"));
            eventually(bridge::isConnected);
            site.journal.close();
            assertThat(bridge.isConnected()).isFalse();
            assertThatThrownBy(() -> bridge(site, hub.address("amqp"))).hasMessage("the journal is closed");
            hub.client.publish("n.x", numbers(10));
        }
        awaitUpstream(10);
        GetResponse first = hub.client.channel.basicGet(Client.queueOf(directory, "n._all"), true);
        assertThat(first.getEnvelope().isRedeliver()).isFalse();
    }

    @Test
    void theyWaitForTheServerOfTheDurableQueues() throws Exception {
        try (Site site = new Site(directory)) {
            try (Served local = new Served(site)) {
                local.client.declare("kept", Map.of(), "n.#");
                bridge(site, hub.address("amqp"));
            }
            hub.client.publish("n.x", numbers(10));
            site.awaitError("no server");
        }
        try (Site site = new Site(directory)) {
            bridge(site, hub.address("amqp"));
            site.awaitError("no server");
            try (Served local = new Served(site)) {
                assertThat(local.client.readThrough("kept", 9)).isEqualTo(numbers(10));
            }
        }
    }

    @Test
    void aHandlerThatHoldsUpTheRingCanCloseTheBridge() throws Exception {
        try (Site site = new Site(directory, Engine.builder().ringSize(64).start())) {
            BusSettings patient = BusSettings.of(hub.address("amqp")).withTimeout(Site.PATIENCE);
            Bridge bridge = Bridge.to(patient).inbound("n.#").start(site.engine, site.journal);
            eventually(bridge::isConnected);
            CountDownLatch closed = new CountDownLatch(1);
            site.engine.subscribe("n.#", event -> {
                if (closed.getCount() > 0) {
                    eventually(() -> site.journal.writtenSequence() >= event.sequence() + 63);
                    bridge.close();
                    closed.countDown();
                }
            });
            hub.client.publish("n.x", numbers(1_000));

            eventually(() -> closed.getCount() == 0);
        }
    }

    private static Bridge bridge(Site site, String address) {
        Bridge bridge = site.bridge(address, described -> described.inbound("n.#"));
        eventually(bridge::isConnected);
        return bridge;
    }

    private void awaitUpstream(int count) throws IOException {
        String queue = Client.queueOf(directory, "n._all");
        eventually(() -> hub.client.channel.messageCount(queue) == count);
    }

    /** Makes room a message at a time, while the bridge is filling it. */
    private static List<String> takeOneByOne(Served local, int count) {
        List<String> bodies = new ArrayList<>();
        eventually(() -> {
            GetResponse next = local.client.channel.basicGet("small", true);
            return next != null && bodies.add(new String(next.getBody(), UTF_8)) && bodies.size() == count;
        });
        return bodies;
    }
}
