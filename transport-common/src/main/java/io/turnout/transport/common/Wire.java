package io.turnout.transport.common;

import io.netty.buffer.ByteBuf;
import io.turnout.broker.User;
import io.turnout.broker.spi.Broker;
import io.turnout.broker.spi.Client;
import java.net.SocketAddress;

/** The socket under a {@link Connection}, whose methods of the same names say what these do. */
interface Wire {
    ByteBuf out(int bytes);

    Broker broker();

    Client open(User user, String virtualHost);

    void startHeartbeats(long sendMillis, long timeoutMillis);

    void close();

    void closeWithin(long millis);

    boolean isClosing();

    SocketAddress remoteAddress();
}
