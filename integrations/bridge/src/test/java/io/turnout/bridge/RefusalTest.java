package io.turnout.bridge;

import static io.turnout.bridge.Site.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.bus.BrokerConnection;
import io.turnout.bus.BusSettings;
import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.engine.Engine;
import io.turnout.testsupport.RabbitMqNode;
import io.turnout.transport.amqp.Amqp;
import io.turnout.transport.common.WireServer;
import io.turnout.transport.stomp.Stomp;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Outbound events that the broker will not take. */
class RefusalTest {
    @TempDir
    Path directory;

    private final Queue<String> arrived = new ConcurrentLinkedQueue<>();

    @ParameterizedTest
    @ValueSource(strings = {"amqp", "stomp"})
    void oneThatIsTooLargeIsSetAsideAndGoesOnceTheLimitIsRaised(String protocol) {
        String large = "x".repeat(5_000);
        Path kept = directory.resolve("bridge.refused");
        try (Engine hub = Engine.builder().maxBodyBytes(1_000).start();
                Site site = new Site(directory)) {
            site.bridge(serve(hub, protocol), bridge -> bridge.outbound("n.#"));
            site.publish(0, 300);
            long sequence = site.engine.publisher().publish("n.x", large.getBytes(UTF_8));
            site.publish(300, 600);

            eventually(() -> arrived.contains("599"));
            assertThat(arrived.stream().distinct().toList())
                    .isEqualTo(
                            IntStream.range(0, 600).mapToObj(Integer::toString).toList());
            assertThat(site.errors)
                    .anySatisfy(error -> assertThat(error).hasMessageContaining("set event " + sequence + " aside"));
            assertThat(kept).isNotEmptyDirectory();
        }
        try (Engine hub = Engine.start();
                Site site = new Site(directory)) {
            site.bridge(serve(hub, protocol), bridge -> bridge.outbound("n.#"));

            eventually(() -> arrived.contains(large) && kept.toFile().list().length == 0);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"amqp", "stomp"})
    void aMissingExchangeIsNoEventsFault(String protocol) {
        try (Engine hub = Engine.start();
                BrokerConnection remote = BrokerConnection.open(
                        BusSettings.of(serve(hub, protocol)).withErrorHandler(error -> {}))) {
            assertNeverKept(remote, "missing");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"amqp", "stomp"})
    void aFullQueueIsNoEventsFault(String protocol) throws Exception {
        try (Engine hub = Engine.start();
                Served served = new Served(WireServer.builder(hub))) {
            checkFullQueue(served.address(protocol), served.client);
        }
    }

    private void checkFullQueue(String address, Client client) throws Exception {
        client.declare("full", Client.refusingAbove(1), "full.#");
        try (BrokerConnection remote =
                BrokerConnection.open(BusSettings.of(address).withErrorHandler(error -> {}))) {
            client.publish("full.x", List.of("first"));
            assertNeverKept(remote, new Destination(Destination.TOPICS, "full.x"));
        }
        client.channel.queueDelete("full");
    }

    @Test
    @Tag("interop")
    void rabbitMqsRefusalsAreToldApart() throws Exception {
        try (RabbitMqNode node = RabbitMqNode.start("max_message_size = 1000");
                Client client = new Client(node.amqpPort())) {
            for (String address : List.of(node.amqpUri(), "stomp://guest:guest@127.0.0.1:" + node.stompPort())) {
                BusSettings settings = BusSettings.of(address).withErrorHandler(error -> {});
                try (BrokerConnection remote = BrokerConnection.open(settings);
                        Site site = new Site(directory.resolve(settings.scheme()))) {
                    remote.subscribe(Source.topic("n.#"), message -> arrived.add(message.text()));
                    site.bridge(address, bridge -> bridge.outbound("n.#"));
                    site.engine.publisher().publish("n.x", new byte[5_000]);
                    site.engine.publisher().publish("n.x", address.getBytes(UTF_8));

                    eventually(() -> arrived.contains(address));
                    assertThat(site.journal.directory().resolve("bridge.refused"))
                            .isNotEmptyDirectory();
                    assertNeverKept(remote, "missing");
                    assertNeverKept(remote, "amq.rabbitmq.trace"); // it is internal
                }
                checkFullQueue(address, client);
            }
        }
    }

    private void assertNeverKept(BrokerConnection remote, String exchange) {
        assertNeverKept(remote, new Destination(exchange, "n.x"));
    }

    private void assertNeverKept(BrokerConnection remote, Destination to) {
        Route route = new Route("other", remote.settings(), "", to.exchange(), List.of(), List.of(), Map.of());
        RefusedEvents refused = new RefusedEvents(route, directory);
        Confirms confirms = new Confirms(remote, new CountDownLatch(1));
        Message message = Message.of(to, "");
        for (int i = 0; i < 4; i++) {
            eventually(remote::isConnected);
            assertThatThrownBy(() -> confirms.await(confirms.send(message)))
                    .matches(refusal -> !refused.keepIfHopeless(1, message, refusal));
        }
    }

    private String serve(Engine hub, String protocol) {
        hub.subscribe("n.#", event -> arrived.add(event.body().toString()));
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        WireServer server = WireServer.builder(hub)
                .listen(Amqp.protocol(), anyPort)
                .listen(Stomp.protocol(), anyPort)
                .start();
        return protocol + "://guest:guest@127.0.0.1:" + server.address(protocol).getPort();
    }
}
