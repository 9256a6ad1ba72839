package io.turnout.bus.zmq;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.turnout.bus.spi.Failures;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.ProtocolException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The frames of one connection to the router, in both directions. The router's thread alone uses it. */
final class Wire extends ByteToMessageDecoder {
    private static final Logger LOG = System.getLogger(Wire.class.getName());
    private static final int MAX_HANDSHAKE_FRAME_BYTES = 8 * 1024;
    private static final int CHUNK_BYTES = 32 * 1024;

    private final Channel channel;
    private final boolean curve;
    private final Runnable flush = this::flush;
    private Framing framing = Framing.PLAIN;
    private Framing.Receiver receiver = (flags, data) -> {};
    private int maxFrameBytes = MAX_HANDSHAKE_FRAME_BYTES;
    private @Nullable ByteBuf unwritten;
    private boolean flushDue;
    private boolean greeted;
    private boolean refused;

    Wire(Channel channel, boolean curve) {
        this.channel = channel;
        this.curve = curve;
    }

    /** Sends the greeting, and passes the handshake's frames to a receiver. */
    void greet(Framing.Receiver handshake) {
        receiver = handshake;
        var unused = channel.writeAndFlush(Unpooled.wrappedBuffer(Zmtp.greeting(curve)), channel.voidPromise());
    }

    /** Ends the handshake. */
    void open(Framing agreed, Framing.Receiver session) {
        framing = agreed;
        receiver = session;
        maxFrameBytes = Frames.MAX_MESSAGE_BYTES;
    }

    boolean hasRoom() {
        return channel.isWritable();
    }

    /** Writes a frame. All that is written in one turn of the event loop leaves together. */
    void write(int flags, byte[] data) {
        if (unwritten == null) {
            unwritten = channel.alloc().heapBuffer(CHUNK_BYTES);
        }
        framing.write(unwritten, flags, data);
        if (unwritten.writerIndex() > CHUNK_BYTES * 7 / 8) {
            handOver();
        }
        if (!flushDue) {
            flushDue = true;
            channel.eventLoop().execute(flush);
        }
    }

    /** Logs the reason, sends what can be sent at once, and closes. */
    void refuse(String reason) {
        if (!refused) {
            refused = true;
            LOG.log(Level.WARNING, "refused " + channel.remoteAddress() + ": " + reason);
            flush();
            var unused = channel.close();
        }
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        try {
            if (!greeted && in.isReadable(Zmtp.GREETING_BYTES)) {
                greeted = true;
                Zmtp.checkGreeting(ByteBufUtil.getBytes(in.readSlice(Zmtp.GREETING_BYTES)), curve);
            }
            for (boolean more = greeted; more && !refused; ) {
                more = readFrame(in);
            }
        } catch (ProtocolException e) {
            refuse(Failures.describe(e));
        }
        if (refused) {
            in.skipBytes(in.readableBytes());
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.log(cause instanceof IOException ? Level.DEBUG : Level.ERROR, "lost " + channel.remoteAddress(), cause);
        var unused = channel.close();
    }

    private boolean readFrame(ByteBuf in) throws ProtocolException {
        int at = in.readerIndex();
        int flags = in.isReadable() ? in.getByte(at) : 0;
        boolean isLong = (flags & Zmtp.LONG) != 0;
        int headerBytes = 1 + (isLong ? Long.BYTES : 1);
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

    private void flush() {
        flushDue = false;
        handOver();
        channel.flush();
    }

    private void handOver() {
        ByteBuf chunk = unwritten;
        unwritten = null;
        if (chunk != null) {
            var unused = channel.write(chunk, channel.voidPromise());
        }
    }
}
