package io.turnout.server.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.DefaultConsumer;
import io.turnout.testsupport.Scale;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Declares things on a real server until it refuses: it must do so before its heap is full, and start again in the same one. */
class TopologyMemoryTest {
    private static final String HEAP = "-Xmx" + Scale.of(64, 256) + "m";
    private static final String LONG_NAME = "n".repeat(240);

    enum Kind {
        QUEUES((channel, n) -> channel.queueDeclareNoWait("queue-" + n, true, false, false, Map.of())),
        QUEUES_WITH_ARGUMENTS((channel, n) -> channel.queueDeclareNoWait(
                LONG_NAME + n,
                true,
                false,
                false,
                Map.of("x-message-ttl", n, "note", LONG_NAME, "list", List.of(1, 2, n)))),
        EXCHANGES(
                (channel, n) -> channel.exchangeDeclareNoWait("exchange-" + n, "topic", true, false, false, Map.of())),
        BINDINGS((channel, n) -> channel.queueBindNoWait("first", "amq.topic", "key.number." + n, Map.of())),
        LONG_PATTERNS(
                (channel, n) -> channel.queueBindNoWait("first", "amq.topic", n + ".*" + ".a".repeat(100), Map.of())),
        HEADER_BINDINGS(
                (channel, n) -> channel.queueBindNoWait("first", "amq.headers", "", Map.of("a", "v" + n, "b", n))),
        CONSUMERS((channel, n) ->
                channel.basicConsume("first", false, Map.of("note", LONG_NAME), new DefaultConsumer(channel)));

        @SuppressWarnings("ImmutableEnumChecker") // each is a lambda with no state
        final Declaration declaration;

        Kind(Declaration declaration) {
            this.declaration = declaration;
        }
    }

    interface Declaration {
        void make(Channel channel, int number) throws IOException;
    }

    @TempDir
    Path data;

    @ParameterizedTest
    @EnumSource
    void aDeclarationIsRefusedInTimeAndWhatWasAcceptedStartsAgain(Kind kind) throws Exception {
        try (Served server = start()) {
            Channel channel = server.connect().createChannel();
            channel.queueDeclare("first", true, false, false, Map.of());
            Throwable refusal = catchThrowable(() -> {
                for (int number = 0; number < Scale.of(2_000_000, 2_000_000); number++) {
                    kind.declaration.make(channel, number);
                    if (number % 1000 == 0) {
                        channel.queueDeclarePassive("first");
                    }
                }
            });
            assertThat(refusal).hasStackTraceContaining("reply-code=406").hasStackTraceContaining("no memory for more");
            assertDelivers(server);
            assertThat(server.kill()).doesNotContain("OutOfMemory");
        }
        try (Served server = start()) {
            assertDelivers(server);
            assertThat(server.stop()).doesNotContain("OutOfMemory");
        }
    }

    private Served start() throws IOException {
        return Served.start(data, "", List.of(), List.of(HEAP));
    }

    private static void assertDelivers(Served server) throws Exception {
        try (Connection connection = server.connect()) {
            Channel channel = connection.createChannel();
            channel.basicPublish("", "first", null, new byte[] {7});
            assertThat(channel.basicGet("first", true).getBody()).containsExactly(7);
        }
    }
}
