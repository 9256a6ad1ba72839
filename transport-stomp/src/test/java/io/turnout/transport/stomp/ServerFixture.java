package io.turnout.transport.stomp;

import io.turnout.engine.Engine;
import io.turnout.transport.common.WireServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a server of its own. */
abstract class ServerFixture {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    Engine engine;
    WireServer server;
    private final List<Peer> peers = new ArrayList<>();

    /** Adds to the server before it starts. */
    void configure(WireServer.Builder builder) {
        builder.listen(Stomp.protocol(), ANY_PORT);
    }

    @BeforeEach
    void startServer() {
        engine = Engine.start();
        WireServer.Builder builder = WireServer.builder(engine);
        configure(builder);
        server = builder.start();
    }

    @AfterEach
    void stopServer() throws IOException {
        for (Peer peer : peers) {
            peer.close();
        }
        server.close();
        engine.close();
    }

    int port(String protocol) {
        return server.address(protocol).getPort();
    }

    /** Opens a socket, and sends nothing. */
    Peer dial() {
        try {
            Peer peer = new Peer(server.address("stomp"));
            peers.add(peer);
            return peer;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Peer client() {
        return client("accept-version:1.2");
    }

    Peer client(String... connectHeaders) {
        Peer peer = dial();
        peer.connect(connectHeaders);
        return peer;
    }
}
