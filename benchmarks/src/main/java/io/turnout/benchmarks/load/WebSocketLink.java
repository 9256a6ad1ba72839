package io.turnout.benchmarks.load;

import java.io.IOException;
import java.nio.ByteBuffer;

/** STOMP over WebSocket as a browser speaks it: each frame is a masked text message of its own. */
final class WebSocketLink extends StompLink {
    private static final long MASK = 0x37FA213D37FA213DL;
    private static final int FINAL_TEXT = 0x81;
    private static final int MASKED = 0x80;
    private static final int LENGTH_16 = 126;
    private static final int LENGTH_64 = 127;
    private static final int CLOSE = 8;
    private static final int LONGEST_HEADER = 14;

    private boolean upgraded;

    WebSocketLink(Pump pump, Load load, Address address) throws IOException {
        super(pump, load, address);
    }

    @Override
    void handshake() throws IOException {
        byte[] upgrade = Bytes.of("""
                GET /ws HTTP/1.1\r
                Host: 127.0.0.1\r
                Connection: Upgrade\r
                Upgrade: websocket\r
                Sec-WebSocket-Version: 13\r
                Sec-WebSocket-Key: dHVybm91dCBiZW5jaCBrZQ==\r
                Sec-WebSocket-Protocol: v12.stomp\r
                \r
                """).toArray();
        socket.reserve(upgrade.length).put(upgrade);
        pump.await(() -> upgraded);
        super.handshake();
    }

    @Override
    ByteBuffer beginFrame(int bytes) {
        ByteBuffer out = socket.reserve(LONGEST_HEADER + bytes + Long.BYTES).put((byte) FINAL_TEXT);
        if (bytes < LENGTH_16) {
            out.put((byte) (MASKED | bytes));
        } else if (bytes <= 0xFFFF) {
            out.put((byte) (MASKED | LENGTH_16)).putShort((short) bytes);
        } else {
            out.put((byte) (MASKED | LENGTH_64)).putLong(bytes);
        }
        return out.putInt((int) MASK);
    }

    /** The last word may run into the spare room behind the frame. */
    @Override
    void endFrame(int bytes) {
        ByteBuffer out = socket.reserve(0);
        for (int at = out.position() - bytes; at < out.position(); at += Long.BYTES) {
            out.putLong(at, out.getLong(at) ^ MASK);
        }
    }

    @Override
    int parse(int start, int limit) throws IOException {
        if (!upgraded) {
            return parseUpgrade(start, limit);
        }
        if (limit - start < 2) {
            return INCOMPLETE;
        }
        int length = in.get(start + 1);
        int payload = start + (length == LENGTH_64 ? 10 : length == LENGTH_16 ? 4 : 2);
        if (payload > limit) {
            return INCOMPLETE;
        }
        if (length >= LENGTH_16) {
            length = length == LENGTH_16 ? in.getChar(start + 2) : (int) in.getLong(start + 2);
        }
        int end = payload + length;
        if (end > limit) {
            return INCOMPLETE;
        }
        for (int at = payload; at < end && (in.get(start) & CLOSE) == 0; ) {
            at = super.parse(at, end);
            if (at == INCOMPLETE) {
                throw new IOException("a WebSocket message ends inside a STOMP frame");
            }
        }
        return end;
    }

    private int parseUpgrade(int start, int limit) throws IOException {
        String response = text(start, limit);
        if (!response.endsWith("\r\n\r\n")) {
            return INCOMPLETE;
        }
        if (!response.startsWith("HTTP/1.1 101")) {
            throw new IOException(response);
        }
        upgraded = true;
        return limit;
    }
}
