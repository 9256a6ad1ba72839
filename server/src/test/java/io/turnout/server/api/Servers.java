package io.turnout.server.api;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.turnout.management.accounts.Roster;
import io.turnout.management.accounts.StoredAccounts;
import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.server.notation.Addresses;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** Starts servers with AMQP and HTTP on free ports, and dials them. */
public final class Servers {
    private Servers() {}

    public static TurnoutServer start(ServerSettings settings) {
        return TurnoutServer.start(settings.listen(Endpoint.AMQP, Addresses.loopback(0))
                .listen(Endpoint.STOMP, null)
                .listen(Endpoint.HTTP, Addresses.loopback(0)));
    }

    static TurnoutServer inMemory() {
        return start(new ServerSettings().inMemory());
    }

    /** Returns the accounts of a directory as {@code turnout user} reaches them. */
    public static StoredAccounts stored(Path data) {
        return new StoredAccounts(data, Roster.of(List.of(), List.of()));
    }

    static Api guest(TurnoutServer server) {
        return Api.guest(server.address(Endpoint.HTTP).getPort());
    }

    public static int amqpPort(TurnoutServer server) {
        return server.address(Endpoint.AMQP).getPort();
    }

    public static Connection connect(int port, String user, String password, String virtualHost)
            throws IOException, TimeoutException {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        factory.setPort(port);
        factory.setUsername(user);
        factory.setPassword(password);
        factory.setVirtualHost(virtualHost);
        factory.setAutomaticRecoveryEnabled(false);
        factory.setHandshakeTimeout(60_000);
        return factory.newConnection("test");
    }
}
