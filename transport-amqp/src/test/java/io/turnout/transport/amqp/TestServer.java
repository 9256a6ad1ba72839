package io.turnout.transport.amqp;

import io.turnout.engine.Engine;
import io.turnout.transport.common.WireServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.function.UnaryOperator;

/** An engine in memory, served over AMQP on loopback. */
final class TestServer implements AutoCloseable {
    final Engine engine = Engine.start();
    private final WireServer server;

    TestServer() {
        this(0, builder -> builder);
    }

    TestServer(int port, UnaryOperator<WireServer.Builder> options) {
        server = options.apply(WireServer.builder(engine))
                .listen(Amqp.protocol(), new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
                .start();
    }

    int port() {
        return server.address(Amqp.protocol().name()).getPort();
    }

    @Override
    public void close() {
        server.close();
        engine.close();
    }
}
