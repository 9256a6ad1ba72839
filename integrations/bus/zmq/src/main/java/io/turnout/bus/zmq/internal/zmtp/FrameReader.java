package io.turnout.bus.zmq.internal.zmtp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.net.ProtocolException;
import java.util.List;

/** Cuts what a connection receives into its greeting and its frames. The connection's thread alone uses it. */
final class FrameReader extends ByteToMessageDecoder {
    private static final int MAX_HANDSHAKE_FRAME_BYTES = 8 * 1024;

    private final boolean curve;
    private ZmtpConnection.Step step;
    private Framing framing = Framing.PLAIN;
    private Framing.Receiver receiver = this::onHandshake;
    private int maxFrameBytes = MAX_HANDSHAKE_FRAME_BYTES;
    private boolean greeted;

    FrameReader(boolean curve, ZmtpConnection.Step onGreeting) {
        this.curve = curve;
        step = onGreeting;
    }

    void expect(ZmtpConnection.Step next) {
        step = next;
    }

    void open(Framing agreed, int maxBytes, Framing.Receiver messages) {
        framing = agreed;
        maxFrameBytes = maxBytes;
        receiver = messages;
        step = command -> {}; // the last one holds the handshake's secrets
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (!context.channel().isOpen()) {
            in.skipBytes(in.readableBytes());
            return;
        }
        try {
            for (boolean more = true; more && context.channel().isOpen(); ) {
                more = greeted ? readFrame(in) : readGreeting(in);
            }
        } catch (ProtocolException e) {
            in.skipBytes(in.readableBytes()); // first, since closing may release the buffer
            context.fireExceptionCaught(e);
        }
    }

    private boolean readGreeting(ByteBuf in) throws ProtocolException {
        byte[] greeting = ByteBufUtil.getBytes(in, in.readerIndex(), Math.min(in.readableBytes(), Zmtp.GREETING_BYTES));
        Zmtp.checkGreeting(greeting, curve);
        greeted = greeting.length == Zmtp.GREETING_BYTES;
        if (greeted) {
            in.skipBytes(greeting.length);
            step.take(greeting);
        }
        return greeted;
    }

    private boolean readFrame(ByteBuf in) throws ProtocolException {
        int at = in.readerIndex();
        int flags = in.isReadable() ? in.getUnsignedByte(at) : 0;
        boolean isLong = (flags & Zmtp.LONG) != 0;
        int headerBytes = 1 + (isLong ? Long.BYTES : 1);
        if ((flags & ~Zmtp.LONG) > Zmtp.COMMAND) { // a command is one frame, so it has no MORE
            throw new ProtocolException("a frame has flags that ZMTP reserves");
        }
        if (!in.isReadable(headerBytes)) {
            return false;
        }
        long length = isLong ? in.getLong(at + 1) : in.getUnsignedByte(at + 1);
        if (length < 0 || length > maxFrameBytes) {
            throw new ProtocolException("a frame is over the limit of " + maxFrameBytes + " bytes");
        }
        if (!in.isReadable(headerBytes + (int) length)) {
            return false;
        }
        framing.read(in.skipBytes(headerBytes), flags, (int) length, receiver);
        return true;
    }

    private void onHandshake(int flags, byte[] command) throws ProtocolException {
        if ((flags & Zmtp.COMMAND) == 0) {
            throw new ProtocolException("it sent a message before the end of the handshake");
        }
        step.take(command);
    }
}
