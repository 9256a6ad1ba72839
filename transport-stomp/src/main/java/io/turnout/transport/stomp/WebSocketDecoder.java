package io.turnout.transport.stomp;

import static io.turnout.transport.stomp.WebSocketLayout.LENGTH_IN_16_BITS;
import static io.turnout.transport.stomp.WebSocketLayout.LENGTH_IN_64_BITS;
import static io.turnout.transport.stomp.WebSocketLayout.WHOLE_BINARY;
import static io.turnout.transport.stomp.WebSocketLayout.WHOLE_TEXT;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.util.List;

/**
 * Joins the payloads of ordinary messages into one buffer, without garbage. Those are valid, in one frame and under
 * 64 KiB. Every other frame, and so every refusal, is left to Netty.
 */
final class WebSocketDecoder extends WebSocket13FrameDecoder {
    private static final int MASKED = 0x80;
    private static final int MASK_BYTES = 4;

    private enum Next {
        TAKEN,
        INCOMPLETE,
        FOR_NETTY
    }

    private boolean nettyIsReading;
    private boolean inFragments;

    WebSocketDecoder(WebSocketDecoderConfig config) {
        super(config);
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) throws Exception {
        if (!nettyIsReading && !inFragments && takeOrdinary(context, in, out)) {
            return;
        }
        nettyIsReading = true;
        super.decode(context, in, out);
        if (!out.isEmpty() && out.get(out.size() - 1) instanceof WebSocketFrame frame) {
            nettyIsReading = frame instanceof CloseWebSocketFrame; // after which it drops all
            if (!(frame instanceof PingWebSocketFrame || frame instanceof PongWebSocketFrame)) {
                inFragments = !frame.isFinalFragment();
            }
        }
    }

    /** Returns false if the very first frame is for Netty. */
    private static boolean takeOrdinary(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        ByteBuf joined = context.alloc().directBuffer(Math.min(in.readableBytes(), 1 << 20));
        int start = in.readerIndex();
        Next next;
        do {
            next = takeOne(in, joined);
        } while (next == Next.TAKEN);
        if (joined.isReadable()) {
            out.add(joined);
        } else {
            joined.release();
        }
        return next == Next.INCOMPLETE || in.readerIndex() > start;
    }

    private static Next takeOne(ByteBuf in, ByteBuf joined) {
        int start = in.readerIndex();
        if (in.readableBytes() < 2) {
            return Next.INCOMPLETE;
        }
        int kind = in.getUnsignedByte(start);
        int code = in.getUnsignedByte(start + 1) - MASKED;
        if ((kind != WHOLE_TEXT && kind != WHOLE_BINARY) || code < 0 || code == LENGTH_IN_64_BITS) {
            return Next.FOR_NETTY;
        }
        int header = WebSocketLayout.headerBytes(code);
        if (in.readableBytes() < header) {
            return Next.INCOMPLETE;
        }
        int length = code == LENGTH_IN_16_BITS ? in.getUnsignedShort(start + 2) : code;
        if (length < code) {
            return Next.FOR_NETTY; // not in the fewest bytes
        }
        int payload = start + header + MASK_BYTES;
        if (payload + length > in.writerIndex()) {
            return Next.INCOMPLETE;
        }
        int before = joined.writerIndex();
        boolean ascii = unmask(in, payload, length, joined);
        if (kind == WHOLE_TEXT && !ascii && !WebSocketLayout.isText(joined, before, length)) {
            joined.writerIndex(before);
            return Next.FOR_NETTY;
        }
        in.readerIndex(payload + length);
        return Next.TAKEN;
    }

    /** Tells whether the payload is all ASCII. */
    private static boolean unmask(ByteBuf in, int payload, int length, ByteBuf out) {
        long mask = in.getUnsignedInt(payload - MASK_BYTES) * 0x1_0000_0001L;
        long bits = 0;
        int at = 0;
        for (; at + Long.BYTES <= length; at += Long.BYTES) {
            long word = in.getLong(payload + at) ^ mask;
            bits |= word;
            out.writeLong(word);
        }
        for (; at < length; at++) {
            mask = Long.rotateLeft(mask, Byte.SIZE);
            byte next = (byte) (in.getByte(payload + at) ^ mask);
            bits |= next;
            out.writeByte(next);
        }
        return (bits & WebSocketLayout.NOT_ASCII) == 0;
    }
}
