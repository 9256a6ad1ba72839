package io.turnout.bus.tests;

import io.turnout.broker.User;
import io.turnout.broker.Users;
import io.turnout.engine.Engine;
import io.turnout.transport.amqp.Amqp;
import io.turnout.transport.common.WireServer;
import io.turnout.transport.stomp.Stomp;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** An engine with AMQP and STOMP listeners. */
final class TurnoutBroker implements AutoCloseable {
    final Engine engine = Engine.start();
    private final WireServer server;

    TurnoutBroker() {
        this(User.guest());
    }

    TurnoutBroker(User... users) {
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        server = WireServer.builder(engine)
                .users(Users.of(users))
                .listen(Amqp.protocol(), anyPort)
                .listen(Stomp.protocol(), anyPort)
                .start();
    }

    int port(String protocol) {
        return server.address(protocol).getPort();
    }

    String address(String protocol) {
        return Addresses.guest(protocol, port(protocol));
    }

    @Override
    public void close() {
        server.close();
        engine.close();
    }
}
