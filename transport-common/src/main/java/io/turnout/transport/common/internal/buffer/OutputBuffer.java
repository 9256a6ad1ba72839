package io.turnout.transport.common.internal.buffer;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOutboundBuffer;
import org.jspecify.annotations.Nullable;

/** Gathers one socket's output into few, large writes. An idle socket holds no buffer. */
public final class OutputBuffer {
    private static final int SMALLEST_BYTES = 512;
    private static final int LARGEST_BYTES = 128 * 1024;
    private static final int LOW_MEMORY_BYTES = 2048;
    private static final int MOST_SLACK_PER_BYTE = 7;

    private final Channel channel;
    private @Nullable ByteBuf buffer;
    /** The same buffer, {@linkplain BufferPool#unwrapped unwrapped} for speed. */
    private ByteBuf unwrapped = Unpooled.EMPTY_BUFFER;

    private int nextBytes = SMALLEST_BYTES;

    /** The unused ends of the buffers that were handed over since none was waiting. */
    private long slackBytes;

    public OutputBuffer(Channel channel) {
        this.channel = channel;
    }

    /** Returns the current buffer if it has this much room. */
    public @Nullable ByteBuf withRoom(int bytes) {
        return buffer != null && unwrapped.writableBytes() >= bytes ? unwrapped : null;
    }

    /** Tells whether some of what was handed over has yet to reach the kernel. */
    public boolean isWaiting() {
        return waitingBytes() > 0;
    }

    /** Returns about how much memory the current buffer and the waiting ones take. */
    public long heldBytes() {
        long waiting = waitingBytes();
        slackBytes = Math.min(slackBytes, MOST_SLACK_PER_BYTE * waiting);
        return waiting + slackBytes + (buffer == null ? 0 : buffer.writerIndex() + buffer.maxFastWritableBytes());
    }

    /** Starts a buffer, a small one if memory is short. The last must have been handed over or discarded. */
    public ByteBuf start(int bytes, boolean lowMemory) {
        ByteBuf fresh = channel.alloc().directBuffer(Math.max(bytes, lowMemory ? LOW_MEMORY_BYTES : nextBytes));
        buffer = fresh;
        unwrapped = BufferPool.unwrapped(fresh);
        return fresh;
    }

    /** Queues the current buffer in the channel, without flushing, and returns its length. */
    @SuppressWarnings("FutureReturnValueIgnored") // a void promise reports failure through the pipeline
    public int handOver() {
        ByteBuf full = buffer;
        if (full == null || !full.isReadable()) {
            discard();
            return 0;
        }
        buffer = null;
        int length = full.readableBytes();
        // Buffers follow the traffic, so that thousands of quiet sockets take little and a busy one writes seldom.
        long wanted = Math.max(4L * length, nextBytes - nextBytes / 4);
        nextBytes = (int) Math.max(SMALLEST_BYTES, Math.min(LARGEST_BYTES, wanted));
        slackBytes += full.maxFastWritableBytes();
        channel.write(full, channel.voidPromise());
        return length;
    }

    public void discard() {
        if (buffer != null) {
            buffer.release();
            buffer = null;
        }
    }

    private long waitingBytes() {
        ChannelOutboundBuffer waiting = channel.unsafe().outboundBuffer();
        return waiting == null ? 0 : waiting.totalPendingWriteBytes();
    }
}
