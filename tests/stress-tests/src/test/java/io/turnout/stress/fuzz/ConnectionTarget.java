package io.turnout.stress.fuzz;

import io.turnout.engine.Engine;
import io.turnout.engine.VirtualHost;
import io.turnout.journal.Journal;
import io.turnout.transport.common.Protocol;
import io.turnout.transport.common.WireServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/**
 * Plays each input as a few clients, one after another, in a fresh virtual host of a journalling server. Whatever they
 * say, the server must meet no internal error, answer in whole frames, and close each socket.
 */
abstract class ConnectionTarget extends FuzzTarget {
    private static final int PATIENCE_MILLIS = 60_000;

    private InternalErrors errors;
    private Engine engine;
    private InetSocketAddress address;
    private long virtualHosts;

    abstract Protocol protocol();

    /** Returns all that one client sends. */
    abstract byte[] script(Choices choices, String virtualHost);

    /** Checks all that the server sent one client, and returns whether that shows more than a login. */
    abstract boolean checkAnswers(byte[] answers) throws IOException;

    @BeforeAll
    void startServer(@TempDir Path directory) {
        errors = new InternalErrors();
        engine = Engine.builder().maxBodyBytes(200).start();
        address = WireServer.builder(engine)
                .journal(Journal.builder(directory).retainBytes(4 << 20).attach(engine))
                .listen(protocol(), new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .start()
                .address(protocol().name());
    }

    @AfterAll
    void stopServer() {
        engine.close();
        errors.close();
        errors.assertNone();
    }

    @Override
    protected List<byte[]> seeds() {
        return Choices.seeds(20, 300);
    }

    @Override
    protected int quickRuns() {
        return 200;
    }

    @Override
    protected int leastAccepted() {
        return quickRuns() / 4;
    }

    @Override
    protected boolean mayDial(String host, int port) {
        return host.equals(address.getHostString()) && port == address.getPort();
    }

    @Override
    protected boolean check(byte[] input) throws IOException {
        Choices choices = new Choices(input);
        VirtualHost host = engine.virtualHost("v" + virtualHosts++);
        boolean served = false;
        try {
            for (int client = 0; client < 3 && choices.remain(); client++) {
                served |= checkAnswers(play(script(choices, host.name())));
            }
        } finally {
            host.delete();
            errors.assertNone();
        }
        return served;
    }

    private byte[] play(byte[] script) throws IOException {
        try (Socket socket = new Socket(address.getAddress(), address.getPort())) {
            socket.setSoTimeout(PATIENCE_MILLIS);
            socket.setSoLinger(true, 0);
            socket.getOutputStream().write(script);
            socket.shutdownOutput();
            return socket.getInputStream().readAllBytes();
        }
    }
}
