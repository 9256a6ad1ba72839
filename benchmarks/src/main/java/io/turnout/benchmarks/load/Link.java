package io.turnout.benchmarks.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.benchmarks.load.Load.Mode;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.UUID;

/** One connection: its buffers, and the steps that each protocol supplies. */
abstract class Link {
    static final int WRITE_CHUNK = 64 * 1024;
    static final int INCOMPLETE = -1;
    static final String PATTERN = "psim.event.#";

    final Pump pump;
    final Load load;
    final Socket socket;
    final ByteBuffer in;
    String name = "load-" + UUID.randomUUID();
    Inbox inbox;
    Mode subscription = Mode.TRANSIENT;
    long confirmed;
    long requests;
    long replies;

    Link(Pump pump, Load load, Address address) throws IOException {
        this.pump = pump;
        this.load = load;
        inbox = new Inbox(pump, load, 0);
        in = ByteBuffer.allocateDirect(256 * 1024 + load.size());
        socket = new Socket(address, pump.selector, this);
    }

    /** Logs in as the guest. */
    abstract void handshake() throws IOException;

    /** Asks for a subscription to {@link #PATTERN}. A connection's subscriptions count from 0. */
    abstract void subscribe(int number) throws IOException;

    /** Asks for a binding that matches no message. */
    abstract void bindIdle(int number) throws IOException;

    void preparePublishing() throws IOException {}

    abstract Template template(String routingKey, int priority, Bytes body);

    /** Handles the frame at {@code in[start]} and returns its end, or {@link #INCOMPLETE}. */
    abstract int parse(int start, int limit) throws IOException;

    /** Removes what this connection created, and says goodbye. */
    abstract void leave() throws IOException;

    static String idlePattern(int number) {
        return number % 2 == 0 ? "psim.event.DOOR." + number + ".*" : "psim.*.CAM." + number + ".TAMPER";
    }

    /** Sends what the broker will answer once, and does not wait. */
    final void request(Bytes request) {
        requests++;
        send(request.toArray());
    }

    final void awaitReplies() throws IOException {
        pump.await(() -> replies >= requests);
    }

    final void call(Bytes request) throws IOException {
        request(request);
        awaitReplies();
    }

    /** Sends the last request, which a broker may answer by hanging up. */
    final void sayGoodbye(Bytes request) throws IOException {
        try {
            call(request);
        } catch (EOFException e) {
            replies = requests;
        }
    }

    final void send(byte[] bytes) {
        beginFrame(bytes.length).put(bytes);
        endFrame(bytes.length);
    }

    /** Returns the buffer in which to put this many bytes, before calling {@link #endFrame}. */
    ByteBuffer beginFrame(int bytes) {
        return socket.reserve(bytes);
    }

    void endFrame(int bytes) {}

    final void read() throws IOException {
        for (boolean more = true; more; ) {
            more = socket.read(in);
            int limit = in.position();
            int start = 0;
            for (int end; start < limit && (end = parse(start, limit)) != INCOMPLETE; ) {
                start = end;
            }
            if (start > 0) {
                in.limit(limit).position(start).compact();
            } else if (!in.hasRemaining()) {
                throw new IOException("oversized frame");
            }
        }
    }

    final long stampAt(int body) {
        return load.size() < Stamp.BYTES ? 0 : in.getLong(body);
    }

    /** Reads digits, up to the first byte that is not one. */
    final int numberAt(int from, int to) {
        int number = 0;
        for (int at = from; at < to && in.get(at) >= '0'; at++) {
            number = 10 * number + in.get(at) - '0';
        }
        return number;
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
