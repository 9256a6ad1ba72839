package io.turnout.transport.stomp.internal.websocket;

import static io.turnout.transport.stomp.internal.websocket.WebSocketLayout.LENGTH_IN_16_BITS;
import static io.turnout.transport.stomp.internal.websocket.WebSocketLayout.LENGTH_IN_64_BITS;
import static io.turnout.transport.stomp.internal.websocket.WebSocketLayout.WHOLE_BINARY;
import static io.turnout.transport.stomp.internal.websocket.WebSocketLayout.WHOLE_TEXT;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.turnout.transport.common.socket.InputHolder;
import java.util.List;

/**
 * Joins the payloads of ordinary messages into one buffer, without garbage. Those are valid and in one frame.
 * Every other frame, and so every refusal, is left to Netty.
 */
final class WebSocketDecoder extends WebSocket13FrameDecoder implements InputHolder {
    private static final int MASKED = 0x80;
    private static final int MASK_BYTES = 4;
    private static final int INCOMPLETE = -1;
    private static final int FOR_NETTY = -2;

    private final int maxPayloadBytes;
    private boolean nettyIsReading;
    private boolean inFragments;

    /** Netty refuses such text only later in the pipeline, and what follows must not get past it meanwhile. */
    private boolean sawInvalidText;

    WebSocketDecoder(WebSocketDecoderConfig config) {
        super(config);
        maxPayloadBytes = config.maxFramePayloadLength();
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        context.fireUserEventTriggered(this);
    }

    @Override
    public int heldBytes() {
        return InputHolder.sizeOf(internalBuffer());
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) throws Exception {
        if (!nettyIsReading && !inFragments && !sawInvalidText && takeOrdinary(context, in, out)) {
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
    private boolean takeOrdinary(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        int length = nextLength(in);
        if (length < 0) {
            return length == INCOMPLETE;
        }
        ByteBuf joined = context.alloc().directBuffer(in.readableBytes());
        int start = in.readerIndex();
        while (length >= 0 && take(in, length, joined)) {
            length = nextLength(in);
        }
        sawInvalidText = length >= 0;
        if (joined.isReadable()) {
            out.add(joined);
        } else {
            joined.release();
        }
        return in.readerIndex() > start;
    }

    /** Returns the length of the next frame's payload, if it is ordinary and all there. */
    private int nextLength(ByteBuf in) {
        int start = in.readerIndex();
        if (in.readableBytes() < 2) {
            return INCOMPLETE;
        }
        int kind = in.getUnsignedByte(start);
        int code = in.getUnsignedByte(start + 1) - MASKED;
        if ((kind != WHOLE_TEXT && kind != WHOLE_BINARY) || code < 0) {
            return FOR_NETTY;
        }
        int header = 2 + (code == LENGTH_IN_64_BITS ? Long.BYTES : code == LENGTH_IN_16_BITS ? Short.BYTES : 0);
        if (in.readableBytes() < header) {
            return INCOMPLETE;
        }
        long length = header == 2 ? code : header == 4 ? in.getUnsignedShort(start + 2) : in.getLong(start + 2);
        if (length < 0 || length > maxPayloadBytes || WebSocketLayout.headerBytes((int) length) != header) {
            return FOR_NETTY;
        }
        return in.readableBytes() < header + MASK_BYTES + length ? INCOMPLETE : (int) length;
    }

    /** Returns false, and takes nothing, if the frame is text but not UTF-8. */
    private static boolean take(ByteBuf in, int length, ByteBuf joined) {
        int start = in.readerIndex();
        int payload = start + WebSocketLayout.headerBytes(length) + MASK_BYTES;
        int before = joined.writerIndex();
        boolean ascii = unmask(in, payload, length, joined);
        if (!ascii && in.getUnsignedByte(start) == WHOLE_TEXT && !WebSocketLayout.isText(joined, before, length)) {
            joined.writerIndex(before);
            return false;
        }
        in.readerIndex(payload + length);
        return true;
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
