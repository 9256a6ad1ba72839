package io.turnout.testsupport;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A loopback port that leads to another, and that a test can cut and mend. */
public final class Cable implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new ArrayList<>();
    private final int target;
    private boolean cut;

    /** Opens a port that leads to this one. */
    public Cable(int targetPort) throws IOException {
        target = targetPort;
        threads.execute(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Breaks every connection, and each new one until {@link #mend}. */
    public synchronized void cut() {
        cut = true;
        sockets.forEach(Cable::end);
        sockets.clear();
    }

    public synchronized void mend() {
        cut = false;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
        threads.shutdown();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                join(listener.accept());
            } catch (IOException e) {
                // Closed, or the target is away and the client's socket has been ended.
            }
        }
    }

    private synchronized void join(Socket client) throws IOException {
        Socket server = null;
        try {
            if (!cut) {
                Socket joined = new Socket(InetAddress.getLoopbackAddress(), target);
                server = joined;
                sockets.addAll(List.of(client, joined));
                threads.execute(() -> pump(client, joined));
                threads.execute(() -> pump(joined, client));
            }
        } finally {
            if (server == null) {
                end(client);
            }
        }
    }

    private static void pump(Socket from, Socket to) {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException e) {
            // Either end has gone, and now both have.
        }
    }

    private static void end(Socket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
