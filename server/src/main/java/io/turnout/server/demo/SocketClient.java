package io.turnout.server.demo;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;

/**
 * A blocking connection to the server. The demo's clients are this thin because a client library, on the same cores,
 * would be all that the demo measured.
 */
abstract class SocketClient implements Closeable {
    /** Marks the threads whose allocations are not the server's. */
    static final String THREAD_NAME = "demo-client";

    private static final int READ_BYTES = 64 * 1024;

    final ByteBuf out = Unpooled.buffer();
    private final ByteBuf in = Unpooled.buffer();
    private final SocketChannel socket;
    int replies;

    SocketClient(InetSocketAddress server) throws IOException {
        socket = SocketChannel.open(server).setOption(StandardSocketOptions.TCP_NODELAY, true);
    }

    /** Handles the whole frames that have arrived. */
    abstract void decode(ByteBuf input);

    final void flush() throws IOException {
        while (out.isReadable()) {
            out.readBytes(socket, out.readableBytes());
        }
        out.clear();
    }

    final void awaitReply() throws IOException {
        flush();
        for (int before = replies; replies == before; ) {
            read();
        }
    }

    /** Goes on reading on another thread, and tells the checker if that ends. */
    final void readInBackground(Checker checker) {
        Thread reader = new Thread(
                () -> {
                    try {
                        while (socket.isOpen()) {
                            read();
                        }
                    } catch (IOException | RuntimeException e) {
                        checker.fail("lost its connection: " + e);
                    }
                },
                THREAD_NAME);
        reader.setDaemon(true);
        reader.start();
    }

    @Override
    public final void close() throws IOException {
        socket.close();
    }

    private void read() throws IOException {
        if (in.discardReadBytes().writeBytes(socket, READ_BYTES) < 0) {
            throw new EOFException("the server closed the connection");
        }
        decode(in);
    }
}
