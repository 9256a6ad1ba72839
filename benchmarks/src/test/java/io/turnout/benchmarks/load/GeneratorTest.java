package io.turnout.benchmarks.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.benchmarks.load.Load.Mode;
import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.server.notation.Addresses;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GeneratorTest {
    @AutoClose
    private final TurnoutServer server = TurnoutServer.start(new ServerSettings()
            .inMemory()
            .listen(Endpoint.AMQP, Addresses.loopback(0))
            .listen(Endpoint.STOMP, Addresses.loopback(0))
            .listen(Endpoint.STOMP_WEBSOCKET, Addresses.loopback(0)));

    @ParameterizedTest
    @CsvSource({
        "AMQP, TRANSIENT, NONE, 300000, 1, 3",
        "AMQP, TRANSIENT, NONE, 0, 3, 105",
        "AMQP, DURABLE, NONE, 64, 1, 3",
        "AMQP, TRANSIENT, HEADERS, 64, 1, 3",
        "AMQP, ACK, PRIORITIES, 64, 3, 3",
        "AMQP, ACK, TTL, 64, 1, 3",
        "AMQP, TRANSIENT, CHURN, 64, 1, 3",
        "STOMP, TRANSIENT, NONE, 300000, 1, 3",
        "STOMP, DURABLE, NONE, 64, 1, 3",
        "STOMP, TRANSIENT, SELECTOR, 0, 1, 3",
        "STOMP_WEBSOCKET, ACK, NONE, 64, 1, 3",
        "STOMP_WEBSOCKET, TRANSIENT, NONE, 300000, 1, 3"
    })
    void countsWhatTheBrokerReallyRouted(
            Protocol protocol, Mode mode, Feature feature, int size, int publishers, int subscribers)
            throws IOException {
        Load load = new Load(mode, feature, size, publishers, subscribers, 8, 5, 4, 0);
        AtomicLong routed = new AtomicLong();
        server.engine()
                .subscription("#")
                .bind(server.engine().exchange("amq.match"), Map.of("site", "north"))
                .start(event -> routed.incrementAndGet());
        long delivered;
        try (Generator generator = new Generator(protocol, port(protocol), load)) {
            delivered = generator.drive(Duration.ofMillis(20)).delivered();
            generator.finish();
        }
        server.close();
        assertThat(delivered).isPositive().isEqualTo(subscribers * routed.get());
    }

    @Test
    void aMessageThatItDidNotSendFailsTheRun() throws IOException {
        try (Generator generator = new Generator(Protocol.AMQP, port(Protocol.AMQP), Load.PLAIN)) {
            server.engine().publisher().publish("psim.event.stray", new byte[Load.PLAIN.size()]);
            assertThatThrownBy(() -> generator.drive(Duration.ZERO)).hasMessageContaining("expected message 0");
        }
    }

    @Test
    void neverRepeatsAKeyIfAskedNotTo() throws IOException {
        Set<String> keys = ConcurrentHashMap.newKeySet();
        server.engine().subscribe("#", event -> keys.add(event.key().toString()));
        Load load = Load.PLAIN.withKeys(Load.NEVER_REPEATING);
        try (Generator generator = new Generator(Protocol.AMQP, port(Protocol.AMQP), load)) {
            generator.drive(Duration.ofMinutes(1), 2500);
        }
        server.close();
        assertThat(keys).hasSize(2500);
    }

    @Test
    void aFixedRateTimesEveryMessageThatWasDue() throws IOException {
        Load load = Load.PLAIN.with(Feature.DEAD_LETTERS).offering(10_000);
        try (Generator generator = new Generator(Protocol.AMQP, port(Protocol.AMQP), load)) {
            assertThat(generator.drive(Duration.ofMillis(30)).latencyNanos().getTotalCount())
                    .isEqualTo(300);
        }
    }

    private int port(Protocol protocol) {
        return server.address(Endpoint.valueOf(protocol.name())).getPort();
    }
}
