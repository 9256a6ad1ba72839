package io.turnout.bridge;

import static io.turnout.bridge.Site.eventually;
import static io.turnout.bridge.Site.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import io.turnout.engine.Engine;
import io.turnout.testsupport.RabbitMqNode;
import io.turnout.transport.common.WireServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inbound quorum queues, which drop a message that has come back to them too often. */
class DeliveryLimitTest {
    private static final String LARGE = "x".repeat(5_000);
    private static final String LIMIT_BY_POLICY = """
            {"vhosts": [{"name": "/"}],
             "users": [{"name": "guest", "password": "guest", "tags": ""}],
             "permissions": [{"user": "guest", "vhost": "/", "configure": ".*", "write": ".*", "read": ".*"}],
             "policies": [{"vhost": "/", "name": "limit", "pattern": "limited", "apply-to": "queues", "priority": 0,
                           "definition": {"delivery-limit": 1}}]}
            """;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"amqp", "stomp"})
    void anOversizedMessageIsSetAsideAndComesOnceTheLimitIsRaised(String protocol) throws Exception {
        try (Engine engine = Engine.start();
                Served hub = new Served(WireServer.builder(engine))) {
            checkOversized(hub.address(protocol), hub.client, directory);
        }
    }

    @Test
    void aNewQueueHasNoLimitAndAnOlderOneIsStillRead() throws Exception {
        try (Engine engine = Engine.start();
                Served hub = new Served(WireServer.builder(engine))) {
            checkDeclaration(hub.address("amqp"), hub.client, directory);
        }
    }

    @Test
    @Tag("interop")
    void onRabbitMq() throws Exception {
        Path definitions = Files.writeString(directory.resolve("definitions.json"), LIMIT_BY_POLICY);
        try (RabbitMqNode node = RabbitMqNode.start("load_definitions = " + definitions);
                Client client = new Client(node.amqpPort())) {
            checkOversized(node.amqpUri(), client, directory.resolve("amqp"));
            checkOversized("stomp://guest:guest@127.0.0.1:" + node.stompPort(), client, directory.resolve("stomp"));
            checkDeclaration(node.amqpUri(), client, directory.resolve("declared"));
        }
    }

    private static void checkOversized(String address, Client client, Path journal) throws Exception {
        Path kept = journal.resolve("bridge.refused-inbound");
        try (Site site = new Site(journal, Engine.builder().maxBodyBytes(1_000).start())) {
            start(site, address, "n.limited");
            client.publish("n.limited", List.of(LARGE));
            client.publish("n.limited", numbers(50));

            eventually(() -> site.bodies.size() >= 50);
            assertThat(site.bodies).containsExactlyElementsOf(numbers(50));
            site.awaitError("aside in " + kept);
        }
        try (Site site = new Site(journal, Engine.builder().maxBodyBytes(1_000).start())) {
            start(site, address, "n.limited");
            site.awaitError("still cannot take in " + kept);
        }
        try (Site site = new Site(journal)) {
            start(site, address, "n.limited");
            eventually(() -> site.bodies.contains(LARGE) && kept.toFile().list().length == 0);
        }
    }

    private static void checkDeclaration(String address, Client client, Path journal) throws Exception {
        try (Site site = new Site(journal)) {
            start(site, address, "n.x");
        }
        String queue = Client.queueOf(journal, "n.x");
        // A broker refuses this unless the queue has the same arguments.
        client.declare(queue, Map.of("x-queue-type", "quorum", "x-delivery-limit", Integer.MAX_VALUE), "n.x");
        client.publish("n.x", List.of("returned"));
        for (int returns = 0; returns < 3; returns++) {
            try (Channel channel = client.channel.getConnection().createChannel()) {
                eventually(() -> channel.basicGet(queue, false) != null);
            }
        }

        client.channel.queueDelete(queue);
        client.declare(queue, Map.of("x-queue-type", "quorum"), "n.x");
        client.publish("n.x", List.of("older"));
        try (Site site = new Site(journal)) {
            start(site, address, "n.x");
            eventually(() -> site.bodies.contains("older"));
            assertThat(site.errors).isEmpty();
        }
    }

    private static void start(Site site, String address, String pattern) {
        eventually(site.bridge(address, bridge -> bridge.inbound(pattern).queueType("quorum"))::isConnected);
    }
}
