package io.turnout.server.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.testsupport.Ports;
import io.turnout.testsupport.RabbitMqNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("interop")
class ApiOnRabbitMqTest extends ApiContract {
    /** NAME is a virtual host, and its user. */
    private static final String FURNISH = """
            PUT vhosts/NAME {} -> 201
            PUT users/NAME {'password':'þórður','tags':'monitoring'} -> 201
            PUT permissions/NAME/NAME {'configure':'^a','write':'.*','read':''} -> 201
            PUT topic-permissions/NAME/NAME {'exchange':'orders','write':'^{username}','read':'.*'} -> 201
            PUT exchanges/NAME/orders {'type':'topic','arguments':{'alternate-exchange':'rest'}} -> 201
            PUT exchanges/NAME/rest {'type':'headers','internal':true,'auto_delete':true,'durable':false} -> 201
            PUT queues/NAME/big {'durable':true,'arguments':{'x-message-ttl':4000000000,'x-max-priority':5}} -> 201
            PUT queues/NAME/%C3%BE%2F1 {'durable':true,'arguments':{'x-queue-type':'quorum'}} -> 201
            POST bindings/NAME/e/orders/q/big {'routing_key':'a.#'} -> 201
            POST bindings/NAME/e/orders/e/amq.fanout {'routing_key':'*'} -> 201
            POST bindings/NAME/e/rest/q/big {'arguments':{'x-match':'any','n':1,'f':0.5,'b':true,'l':['x']}} -> 201
            """;

    private static RabbitMqNode node;
    private static Api rabbit;

    @BeforeAll
    static void start() {
        rabbit = Api.guest(Ports.free(1)[0]);
        node = RabbitMqNode.startWithPlugins(
                List.of("rabbitmq_management"),
                "collect_statistics_interval = 500",
                "management.tcp.ip = 127.0.0.1",
                "management.tcp.port = " + rabbit.port());
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(() -> rabbit.get("overview"));
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @Override
    Api api() {
        return rabbit;
    }

    @Override
    int amqpPort() {
        return node.amqpPort();
    }

    @Test
    void turnoutStartsFromRabbitMqsDefinitions(@TempDir Path directory) throws Exception {
        Script.run(rabbit, FURNISH.replace("NAME", "leaving"));
        Path file = Files.writeString(directory.resolve("definitions.json"), rabbit.call("GET", "definitions", ""));

        try (TurnoutServer server =
                Servers.start(new ServerSettings().inMemory().definitions(file))) {
            assertMoved("leaving", rabbit, Servers.guest(server), Servers.amqpPort(server));
        }
    }

    @Test
    void rabbitMqTakesTurnoutsDefinitions() throws Exception {
        try (TurnoutServer server = Servers.inMemory()) {
            Api turnout = Servers.guest(server);
            Script.run(turnout, FURNISH.replace("NAME", "returning"));

            rabbit.call("POST", "definitions", turnout.call("GET", "definitions", ""));

            assertMoved("returning", turnout, rabbit, amqpPort());
        }
    }

    private static void assertMoved(String name, Api from, Api to, int amqpPort) throws Exception {
        assertThat(entriesOf(name, to)).hasSize(11).containsExactlyInAnyOrderElementsOf(entriesOf(name, from));
        Servers.connect(amqpPort, name, "þórður", name).close();
    }

    /** Leaves out the other tests' entries, and what only describes a virtual host. */
    private static List<JsonNode> entriesOf(String name, Api api) {
        JsonNode all = api.get("definitions");
        return Stream.of("users", "vhosts", "permissions", "topic_permissions", "exchanges", "queues", "bindings")
                .flatMap(section -> all.path(section).valueStream())
                .filter(entry ->
                        entry.path("vhost").asText(entry.path("name").asText()).equals(name))
                .filter(entry -> !entry.path("user").asText().equals("guest"))
                .<JsonNode>map(entry -> ((ObjectNode) entry).without(List.of("metadata", "limits")))
                .toList();
    }
}
