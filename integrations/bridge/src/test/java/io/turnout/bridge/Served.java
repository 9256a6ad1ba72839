package io.turnout.bridge;

import io.turnout.transport.amqp.Amqp;
import io.turnout.transport.common.WireServer;
import io.turnout.transport.stomp.Stomp;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;

/** A server of both protocols, and a client of it. */
final class Served implements AutoCloseable {
    final Client client;
    private final WireServer server;

    /** Serves a site, whose journal keeps the durable queues. */
    Served(Site site) throws IOException, TimeoutException {
        this(WireServer.builder(site.engine).journal(site.journal));
    }

    Served(WireServer.Builder builder) throws IOException, TimeoutException {
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        server = builder.listen(Amqp.protocol(), anyPort)
                .listen(Stomp.protocol(), anyPort)
                .start();
        client = new Client(port("amqp"));
    }

    int port(String protocol) {
        return server.address(protocol).getPort();
    }

    String address(String protocol) {
        return protocol + "://guest:guest@127.0.0.1:" + port(protocol);
    }

    /** Stops the server's thread until the result is released. */
    Semaphore holdServer() {
        Semaphore held = new Semaphore(0);
        server.loop().executor().execute(held::acquireUninterruptibly);
        Site.eventually(held::hasQueuedThreads);
        return held;
    }

    @Override
    public void close() {
        client.close();
        server.close();
    }
}
