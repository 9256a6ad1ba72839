package io.turnout.server.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.turnout.server.Endpoint;
import io.turnout.server.TurnoutServer;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The config's limits on sockets reach the listeners. */
class SocketLimitsTest {
    @TempDir
    Path directory;

    @Test
    void aConnectionBeyondTheLimitIsClosed() throws Exception {
        try (TurnoutServer server = Clients.serve(directory, "limits.connections = 1");
                Connection first = guest(server).newConnection()) {
            assertThatThrownBy(guest(server)::newConnection).isInstanceOf(IOException.class);
            assertThat(first.createChannel().isOpen()).isTrue();
        }
    }

    @Test
    void theOldestPendingLoginMakesRoom() throws Exception {
        try (TurnoutServer server = Clients.serve(directory, "limits = { pending-logins = 1, handshake-time = '1h' }");
                Socket oldest = new Socket()) {
            oldest.connect(server.address(Endpoint.AMQP));

            guest(server).newConnection().close();

            assertThat(oldest.getInputStream().read()).isEqualTo(-1);
        }
    }

    private static ConnectionFactory guest(TurnoutServer server) {
        return Clients.amqp(server.address(Endpoint.AMQP).getPort(), "guest", "guest");
    }
}
