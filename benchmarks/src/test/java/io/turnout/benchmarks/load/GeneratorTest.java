package io.turnout.benchmarks.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.benchmarks.load.Load.Mode;
import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.server.config.Addresses;
import java.io.IOException;
import java.time.Duration;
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
            .listen(Endpoint.STOMP, Addresses.loopback(0)));

    @ParameterizedTest
    @CsvSource({"AMQP, TRANSIENT, 300000", "AMQP, DURABLE, 64", "STOMP, TRANSIENT, 300000", "STOMP, DURABLE, 64"})
    void countsWhatTheBrokerReallyRouted(Protocol protocol, Mode mode, int size) throws IOException {
        AtomicLong routed = new AtomicLong();
        server.engine().subscribe("#", event -> routed.incrementAndGet());
        long delivered;
        try (Generator generator = new Generator(protocol, port(protocol), new Load(mode, size, 3, 8, 5, 4))) {
            delivered = generator.drive(Duration.ofMillis(20)).delivered();
            generator.finish();
        }
        server.close();
        assertThat(delivered).isPositive().isEqualTo(3 * routed.get());
    }

    @Test
    void aMessageThatItDidNotSendFailsTheRun() throws IOException {
        try (Generator generator = new Generator(Protocol.AMQP, port(Protocol.AMQP), Load.PLAIN)) {
            server.engine().publisher().publish("psim.event.stray", new byte[Load.PLAIN.size()]);
            assertThatThrownBy(() -> generator.drive(Duration.ZERO)).hasMessageContaining("expected message 0");
        }
    }

    private int port(Protocol protocol) {
        return server.address(Endpoint.valueOf(protocol.name())).getPort();
    }
}
