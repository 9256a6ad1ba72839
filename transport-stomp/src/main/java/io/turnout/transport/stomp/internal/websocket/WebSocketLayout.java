package io.turnout.transport.stomp.internal.websocket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;

/** A WebSocket message in one frame, as in RFC 6455, section 5.2. Netty's codec makes garbage for each. */
public final class WebSocketLayout {
    static final int WHOLE_TEXT = 0x81;
    static final int WHOLE_BINARY = 0x82;
    static final int LENGTH_IN_16_BITS = 126;
    static final int LENGTH_IN_64_BITS = 127;
    static final long NOT_ASCII = 0x8080808080808080L;

    private WebSocketLayout() {}

    /** Returns the size of the header, without a mask. The length must be written in the fewest bytes. */
    public static int headerBytes(int payloadBytes) {
        return 2 + (payloadBytes < LENGTH_IN_16_BITS ? 0 : payloadBytes <= 0xFFFF ? Short.BYTES : Long.BYTES);
    }

    /** Puts a header before the payload that ends the buffer, in room that may be more than it needs. */
    public static void finish(ByteBuf out, int start, int payload) {
        int length = out.writerIndex() - payload;
        int header = headerBytes(length);
        out.setByte(start, isText(out, payload, length) ? WHOLE_TEXT : WHOLE_BINARY);
        switch (header - 2) {
            case 0 -> out.setByte(start + 1, length);
            case Short.BYTES -> out.setByte(start + 1, LENGTH_IN_16_BITS).setShort(start + 2, length);
            default -> out.setByte(start + 1, LENGTH_IN_64_BITS).setLong(start + 2, length);
        }
        if (start + header < payload) {
            out.setBytes(start + header, out, payload, length).writerIndex(start + header + length);
        }
    }

    static boolean isText(ByteBuf bytes, int from, int length) {
        int at = from;
        int end = from + length;
        while (at + Long.BYTES <= end && (bytes.getLong(at) & NOT_ASCII) == 0) {
            at += Long.BYTES;
        }
        return ByteBufUtil.isText(bytes, at, end - at, UTF_8);
    }
}
