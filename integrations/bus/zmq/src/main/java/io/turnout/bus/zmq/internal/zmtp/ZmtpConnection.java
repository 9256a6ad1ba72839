package io.turnout.bus.zmq.internal.zmtp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.nio.NioChannelOption;
import java.io.EOFException;
import java.net.ProtocolException;
import java.util.Map;
import java.util.function.Consumer;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/** One end of a ZMTP connection, the router's or an agent's. Its channel's thread alone uses it. */
public final class ZmtpConnection extends ChannelInboundHandlerAdapter {
    private static final int CHUNK_BYTES = 32 * 1024;
    /** Without the probes, a host that loses power would keep its agents' identities taken for two hours. */
    private static final Map<ChannelOption<?>, Object> OPTIONS = Map.of(
            ChannelOption.WRITE_BUFFER_WATER_MARK,
            new WriteBufferWaterMark(512 * 1024, 1024 * 1024),
            ChannelOption.SO_KEEPALIVE,
            true,
            NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE),
            10,
            NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPINTERVAL),
            10,
            NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPCOUNT),
            3);

    /** Takes the other end's next part of the handshake. */
    public interface Step {
        void take(byte[] bytes) throws ProtocolException;
    }

    private final Channel channel;
    private final boolean curve;
    private final FrameReader reader;
    private final Consumer<Throwable> onEnd;
    private final Runnable flush = this::flush;
    private Runnable onRoom = () -> {};
    private Framing framing = Framing.PLAIN;
    private @Nullable ByteBuf unwritten;
    private @Nullable Throwable failure;
    private boolean flushDue;

    public ZmtpConnection(Channel channel, boolean curve, Step onGreeting, Consumer<Throwable> onEnd) {
        this.channel = channel;
        this.curve = curve;
        this.onEnd = onEnd;
        reader = new FrameReader(curve, onGreeting);
    }

    /** Starts the handshake on a channel that is connected and has read nothing. */
    public void greet(boolean asRouter) {
        channel.config().setOptions(OPTIONS);
        channel.pipeline().addLast(reader, this);
        var unused =
                channel.writeAndFlush(Unpooled.wrappedBuffer(Zmtp.greeting(curve, asRouter)), channel.voidPromise());
    }

    public void expect(Step next) {
        reader.expect(next);
    }

    /** Ends the handshake. {@code onRoom} runs when {@link #hasRoom} turns true. */
    public void open(Framing agreed, int maxMessageBytes, Consumer<byte[][]> onMessage, Runnable onRoom) {
        framing = agreed;
        this.onRoom = onRoom;
        reader.open(agreed, maxMessageBytes, new MessageAssembler(this, maxMessageBytes, onMessage));
    }

    public boolean hasRoom() {
        return channel.isWritable();
    }

    /** Writes a message. All that is written in one turn of the event loop leaves together. */
    public void write(byte[][] frames) {
        for (int i = 0; i < frames.length; i++) {
            write(i + 1 < frames.length ? Zmtp.MORE : 0, frames[i]);
        }
    }

    public void writeCommand(byte[] command) {
        write(Zmtp.COMMAND, command);
    }

    /** Sends what can be sent at once, and closes. */
    public void end(Throwable cause) {
        if (failure == null) {
            failure = cause;
            flush();
            var unused = channel.close();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        end(cause);
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (hasRoom()) {
            context.executor().execute(onRoom); // not now, which may be in the middle of a message
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        onEnd.accept(failure == null ? new EOFException("it closed the connection") : failure);
    }

    private void write(int flags, byte[] data) {
        if (!channel.isOpen()) {
            return;
        }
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
