package io.turnout.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.server.config.Addresses;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BrokerCommandsTest extends BrokerCommandsContract {
    @AutoClose
    private final TurnoutServer server = TurnoutServer.start(new ServerSettings()
            .inMemory()
            .listen(Endpoint.AMQP, Addresses.loopback(0))
            .listen(Endpoint.STOMP, null));

    @Override
    int port() {
        return server.address(Endpoint.AMQP).getPort();
    }

    @Test
    void listenFailsWhenTheBrokerGoes() {
        Run listener = Run.of("listen", "127.0.0.1", port(), "amq.topic", "#").awaitPrinted("listening");
        server.close();
        assertThat(listener.exitsWith(1)).contains("lost 127.0.0.1:");
    }
}
