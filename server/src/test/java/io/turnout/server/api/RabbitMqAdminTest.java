package io.turnout.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Connection;
import io.turnout.server.TurnoutServer;
import io.turnout.testsupport.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** RabbitMQ's own command-line client, against Turnout. */
@Tag("interop")
class RabbitMqAdminTest {
    @AutoClose
    private final TurnoutServer server = Servers.inMemory();

    @TempDir
    Path directory;

    @Test
    void declaresPublishesGetsAndDeletes() {
        admin("declare exchange name=orders type=topic durable=true");
        admin("declare queue name=big durable=false arguments={\"x-max-length\":9}");
        admin("declare binding source=orders destination=big routing_key=order.#");
        assertThat(admin("publish exchange=orders routing_key=order.1 payload=first"))
                .contains("Message published");
        assertThat(admin("publish exchange=orders routing_key=other payload=lost"))
                .contains("NOT routed");
        assertThat(admin("get queue=big")).contains("order.1", "first");
        assertThat(admin("-f tsv list queues name messages")).isEqualTo("name\tmessages\nbig\t1\n");

        admin("purge queue name=big");
        assertThat(admin("get queue=big")).contains("No items");
        admin("delete binding source=orders destination_type=queue destination=big properties_key=order.%23");
        admin("delete exchange name=orders");
        admin("delete queue name=big");
        assertThat(admin("list bindings")).contains("No items");
    }

    @Test
    void listsAndClosesConnections() throws Exception {
        Connection connection = Servers.connect(Servers.amqpPort(server), "guest", "guest", "/");
        connection.createChannel().queueDeclare();

        assertThat(admin("show overview")).contains("turnout@localhost");
        assertThat(admin("list nodes")).contains("turnout@localhost");
        assertThat(admin("list channels")).contains("(1)");
        String name = admin("-f tsv list connections name").lines().toList().get(1);
        start(server, List.of("close", "connection", "name=" + name)).output();

        Script.eventually(() -> assertThat(connection.isOpen()).isFalse());
    }

    @Test
    void movesUsersFromOneServerToAnother() throws Exception {
        admin("declare vhost name=shop");
        admin("declare user name=till password=s3cret tags=");
        admin("declare permission vhost=shop user=till configure=.* write=.* read=.*");
        admin("export definitions.json");

        try (TurnoutServer other = Servers.inMemory()) {
            start(other, List.of("import", "definitions.json")).output();

            Servers.connect(Servers.amqpPort(other), "till", "s3cret", "shop").close();
            assertThat(Servers.guest(other).get("definitions"))
                    .isEqualTo(Servers.guest(server).get("definitions"));
        }
    }

    @Test
    void saysThatThereAreNoPolicies() {
        Program.Result result = start(server, List.of("declare", "policy", "name=p", "pattern=.*", "definition={}"))
                .result();

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.stderr()).contains("Turnout does not have");
    }

    private String admin(String words) {
        return start(server, List.of(words.split(" "))).output();
    }

    private Program start(TurnoutServer target, List<String> words) {
        Stream<String> command = Stream.of(
                "rabbitmqadmin",
                "--host=127.0.0.1",
                "--port=" + Servers.guest(target).port());
        return Program.start(
                new ProcessBuilder(Stream.concat(command, words.stream()).toList()).directory(directory.toFile()));
    }
}
