package io.turnout.stress.clients;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;

/** One client's socket. It has no thread, so it reads only when asked, and thousands of them cost little. */
final class Peer implements Closeable {
    private static final int PATIENCE_MILLIS = 60_000;
    private static final int NARROW_BYTES = 4096;

    final Dialect dialect;
    final DataInputStream in;

    private final Socket socket = new Socket();

    Peer(Dialect dialect, InetSocketAddress server, boolean narrow) throws IOException {
        this.dialect = dialect;
        if (narrow) {
            socket.setReceiveBufferSize(NARROW_BYTES);
        }
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(PATIENCE_MILLIS);
        socket.setSoLinger(true, 0);
        socket.connect(server, PATIENCE_MILLIS);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    Peer logIn() throws IOException {
        return send(dialect.login());
    }

    Peer subscribe(String pattern, boolean acknowledges) throws IOException {
        send(dialect.subscription(pattern, acknowledges));
        dialect.awaitSubscribed(in);
        return this;
    }

    Peer publish(String key, byte[] body) throws IOException {
        return send(dialect.publication(key, body));
    }

    Peer send(byte[] bytes) throws IOException {
        return send(bytes, 0, bytes.length);
    }

    Peer send(byte[] bytes, int from, int count) throws IOException {
        socket.getOutputStream().write(bytes, from, count);
        return this;
    }

    byte[] readBody() throws IOException {
        return dialect.readBody(in);
    }

    /** Vanishes with a reset and no goodbye. */
    @Override
    public void close() throws IOException {
        socket.close();
    }
}
