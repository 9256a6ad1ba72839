package io.turnout.benchmarks.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.benchmarks.load.Load.Mode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.UUID;

/** One connection: its buffers, its checks on deliveries, and the steps that each protocol supplies. */
abstract class Link {
    static final int WRITE_CHUNK = 64 * 1024;
    static final int INCOMPLETE = -1;

    final String name = "load-" + UUID.randomUUID();
    final Pump pump;
    final Load load;
    final SocketChannel channel;
    final ByteBuffer in;
    private final SelectionKey key;
    ByteBuffer out = ByteBuffer.allocateDirect(2 * WRITE_CHUNK);
    Mode subscription = Mode.TRANSIENT;
    boolean expectsMessages;
    long received;
    long confirmed;
    long replies;

    Link(Pump pump, Load load, int port) throws IOException {
        this.pump = pump;
        this.load = load;
        in = ByteBuffer.allocateDirect(256 * 1024 + load.size());
        channel = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
        key = channel.register(pump.selector, SelectionKey.OP_READ, this);
    }

    /** Logs in as the guest. */
    abstract void handshake() throws IOException;

    /** Returns once the broker has the subscriptions in place. Patterns are written as for AMQP. */
    abstract void subscribe(List<String> patterns, Mode mode) throws IOException;

    void preparePublishing() throws IOException {}

    abstract Template template(String routingKey, byte[] body);

    /** Handles the frame at {@code in[start]} and returns its end, or {@link #INCOMPLETE}. */
    abstract int parse(int start, int limit) throws IOException;

    /** Removes what this connection created, and says goodbye. */
    abstract void leave() throws IOException;

    final void call(Bytes request) throws IOException {
        long before = replies;
        send(request.toArray());
        pump.await(() -> replies > before);
    }

    final void send(byte[] bytes) {
        reserve(bytes.length).put(bytes);
    }

    final ByteBuffer reserve(int bytes) {
        if (out.remaining() < bytes) {
            out = ByteBuffer.allocateDirect(2 * out.capacity() + bytes).put(out.flip());
        }
        return out;
    }

    /** Writes what the socket takes, and tells whether that emptied a backlog which someone may be waiting on. */
    final boolean flush() throws IOException {
        if (out.position() == 0) {
            return false;
        }
        boolean wasBlocked = (key.interestOps() & SelectionKey.OP_WRITE) != 0;
        channel.write(out.flip());
        boolean blocked = out.compact().position() > 0;
        key.interestOps(SelectionKey.OP_READ | (blocked ? SelectionKey.OP_WRITE : 0));
        return wasBlocked && !blocked;
    }

    final void read() throws IOException {
        if (channel.read(in) < 0) {
            throw new IOException("the broker closed the connection");
        }
        int limit = in.position();
        int start = 0;
        while (start < limit) {
            int end = parse(start, limit);
            if (end == INCOMPLETE) {
                break;
            }
            start = end;
        }
        if (start > 0) {
            in.limit(limit).position(start).compact();
        } else if (!in.hasRemaining()) {
            throw new IOException("oversized frame");
        }
    }

    /** Fails on a message that is lost, repeated, reordered, misrouted or of the wrong size. */
    final void deliver(long stamp, long size) throws IOException {
        if (!expectsMessages || received == pump.published) {
            throw new IOException("unexpected message " + Stamp.numberOf(stamp));
        }
        if (stamp != Stamp.of(received) || size != load.size()) {
            throw new IOException(
                    "expected message " + received + " but got " + Stamp.numberOf(stamp) + " (" + size + " bytes)");
        }
        received++;
    }

    /** Returns the place of the next line feed, or {@link #INCOMPLETE}. Tests eight bytes at a time. */
    final int lineEnd(int from, int limit) {
        int at = from;
        for (; at + 8 <= limit; at += 8) {
            long word = Long.reverseBytes(in.getLong(at)) ^ 0x0A0A0A0A0A0A0A0AL;
            long zeroBytes = (word - 0x0101010101010101L) & ~word & 0x8080808080808080L;
            if (zeroBytes != 0) {
                return at + (Long.numberOfTrailingZeros(zeroBytes) >>> 3);
            }
        }
        for (; at < limit; at++) {
            if (in.get(at) == '\n') {
                return at;
            }
        }
        return INCOMPLETE;
    }

    final String text(int from, int to) {
        byte[] bytes = new byte[to - from];
        in.get(from, bytes);
        return new String(bytes, UTF_8);
    }
}
