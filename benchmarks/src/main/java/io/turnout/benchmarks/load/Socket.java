package io.turnout.benchmarks.load;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import tlschannel.ClientTlsChannel;
import tlschannel.WouldBlockException;

/** A link's socket, which never blocks, with or without TLS. */
final class Socket implements Closeable {
    private final SocketChannel raw;
    private final ByteChannel channel;
    private final SelectionKey key;
    private ByteBuffer out = ByteBuffer.allocateDirect(2 * Link.WRITE_CHUNK);
    private int sent;
    private boolean full;

    Socket(Address address, Selector selector, Link owner) throws IOException {
        raw = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), address.port()));
        raw.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
        key = raw.register(selector, SelectionKey.OP_READ, owner);
        channel = !address.protocol().isTls()
                ? raw
                : ClientTlsChannel.newBuilder(raw, requireNonNull(address.trust(), "TLS needs a certificate to trust"))
                        .withReleaseBuffers(false)
                        .build();
    }

    /** Returns the output buffer, with room for this many more bytes. */
    ByteBuffer reserve(int bytes) {
        if (out.remaining() < bytes) {
            out = ByteBuffer.allocateDirect(2 * out.capacity() + bytes).put(out.flip());
        }
        return out;
    }

    int unsent() {
        return out.position() - sent;
    }

    /** Writes what the socket takes, and tells whether that emptied a backlog which someone may be waiting on. */
    boolean flush() throws IOException {
        boolean wasFull = full;
        int end = out.position();
        if (end == 0 && !wasFull) {
            return false;
        }
        try {
            channel.write(out.limit(end).position(sent));
            full = out.hasRemaining();
        } catch (WouldBlockException e) {
            full = true;
        }
        sent = full ? out.position() : 0;
        out.clear().position(full ? end : 0);
        key.interestOps(SelectionKey.OP_READ | (full ? SelectionKey.OP_WRITE : 0));
        return wasFull && !full;
    }

    /** Reads what has come, and tells whether TLS may hold more, of which the selector would know nothing. */
    boolean read(ByteBuffer in) throws IOException {
        try {
            if (channel.read(in) < 0) {
                throw new EOFException("the broker closed the connection");
            }
            return !channel.equals(raw);
        } catch (WouldBlockException e) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        raw.close();
    }
}
