package io.turnout.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.turnout.bridge.Bridge;
import io.turnout.bus.BrokerConnection;
import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.server.notation.Addresses;
import io.turnout.testsupport.Cable;
import io.turnout.testsupport.RabbitMqNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BridgeSectionsTest {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                     | address = 'mqtt://h'                    | line 4: bridge.address: unknown bus address scheme
            ``                     | address = 'amqp://h'                    | needs outbound or inbound patterns
            memory = true          | inbound = ['a']                         | a bridge needs the journal
            journal.record = ['b'] | address = 'amqp://h'; outbound = ['a']  | carries only what is journalled, so add [a]
            """)
    void aBridgeThatCannotWorkIsRefused(String top, String keys, String message) throws IOException {
        Path file = Files.writeString(
                directory.resolve("turnout.toml"), top + "\n[[bridge]]\nname = 'hub'\n" + keys.replace(';', '\n'));

        assertThatThrownBy(() -> ConfigFile.read(file)).hasMessageContaining(message);
    }

    @Test
    void aNewBridgeForwardsWhatWasPublishedAsTheServerStarted() throws IOException {
        try (TurnoutServer far = TurnoutServer.start(onAnyPort().inMemory())) {
            AtomicBoolean arrived = new AtomicBoolean();
            far.engine().subscribe("n.#", event -> arrived.set(true));
            // This runs once the listeners are open, and before the bridge starts.
            ServerSettings settings = onAnyPort().attach(server -> {
                publish(server, 0, 1);
                return () -> {};
            });
            Path file = Files.writeString(
                    directory.resolve("turnout.toml"),
                    "data = 'data'\n[[bridge]]\nname = 'hub'\noutbound = ['n.#']\naddress = 'amqp://127.0.0.1:"
                            + far.address(Endpoint.AMQP).getPort() + "'");

            try (TurnoutServer unused = TurnoutServer.start(ConfigFile.read(file, settings))) {
                await().atMost(PATIENCE).untilTrue(arrived);
            }
        }
    }

    private static ServerSettings onAnyPort() {
        return new ServerSettings().listen(Endpoint.AMQP, Addresses.loopback(0)).listen(Endpoint.STOMP, null);
    }

    @Test
    @Tag("interop")
    @Timeout(300)
    void twoServersStayLinkedWhileANodeOfTheClusterIsKilled() throws Exception {
        try (RabbitMqNode first = RabbitMqNode.start();
                RabbitMqNode second = first.startPeer();
                RabbitMqNode doomed = first.startPeer();
                Cable toFirst = new Cable(first.amqpPort());
                Cable toSecond = new Cable(second.amqpPort())) {
            // With the others out of reach, both servers connect to the doomed node, and it leads the queue.
            toFirst.cut();
            toSecond.cut();
            String address =
                    doomed.amqpUri() + "?failover=127.0.0.1:" + toFirst.port() + ",127.0.0.1:" + toSecond.port();
            try (TurnoutServer sender = start("sender", address, "outbound = ['n.#']");
                    TurnoutServer receiver =
                            start("receiver", address, "inbound = ['n.#', 'probe']\nqueue-type = 'quorum'");
                    BrokerConnection prober = BrokerConnection.open(first.amqpUri())) {
                Map<Integer, Set<String>> ids = new ConcurrentHashMap<>();
                AtomicBoolean linked = new AtomicBoolean();
                receiver.engine().subscribe("probe", event -> linked.set(true));
                receiver.engine()
                        .subscribe(
                                "n.#",
                                event -> ids.computeIfAbsent(
                                                event.body().getInt(0), number -> ConcurrentHashMap.newKeySet())
                                        .add(event.headers().getString(Bridge.ID_HEADER)));
                await().atMost(PATIENCE).until(() -> {
                    prober.send(Message.of(Destination.topic("probe"), ""));
                    return linked.get();
                });
                toFirst.mend();
                toSecond.mend();
                ProcessHandle victim = ProcessHandle.of(doomed.pid()).orElseThrow();

                publish(sender, 0, 10_000);
                await().atMost(PATIENCE).pollInterval(Duration.ofMillis(1)).until(() -> !ids.isEmpty());
                assertThat(victim.destroyForcibly()).isTrue();
                publish(sender, 10_000, 20_000);

                await().atMost(PATIENCE)
                        .untilAsserted(() -> assertThat(ids.size()).isEqualTo(20_000));
                assertThat(ids.values().stream().flatMap(Set::stream).distinct().count())
                        .isEqualTo(20_000);
            }
        }
    }

    private static void publish(TurnoutServer server, int from, int to) {
        IntStream.range(from, to)
                .forEach(number -> server.engine()
                        .publisher()
                        .publish("n.x", ByteBuffer.allocate(4).putInt(number).array()));
    }

    private TurnoutServer start(String name, String address, String keys) throws IOException {
        String text = "data = '" + name
                + "'\namqp.listen = 'off'\nstomp.listen = '127.0.0.1:0'\n[[bridge]]\nname = 'hub'\naddress = '"
                + address + "'\n" + keys;
        return TurnoutServer.start(ConfigFile.read(Files.writeString(directory.resolve(name + ".toml"), text)));
    }
}
