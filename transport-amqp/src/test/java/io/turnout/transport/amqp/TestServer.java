package io.turnout.transport.amqp;

import io.turnout.engine.Engine;
import io.turnout.journal.Journal;
import io.turnout.transport.common.WireServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.function.BiConsumer;

/** An engine, served over AMQP on loopback. */
final class TestServer implements AutoCloseable {
    final Engine engine = Engine.start();
    private final WireServer server;

    TestServer() {
        this(0, (engine, builder) -> {});
    }

    TestServer(int port, BiConsumer<Engine, WireServer.Builder> options) {
        WireServer.Builder builder = WireServer.builder(engine);
        options.accept(engine, builder);
        server = builder.listen(Amqp.protocol(), new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
                .start();
    }

    static TestServer journalledIn(Path directory) {
        return new TestServer(0, (engine, builder) -> builder.journal(Journal.attach(engine, directory)));
    }

    /** Serves a journal's directory until the input ends, in a process that a test can kill. */
    public static void main(String[] arguments) throws IOException {
        try (TestServer server = journalledIn(Path.of(arguments[0]))) {
            System.out.println("port " + server.port());
            System.in.readAllBytes();
        }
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
