package io.turnout.transport.common;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import org.jspecify.annotations.Nullable;

/** Gathers one socket's output into few, large writes. An idle socket holds no buffer. */
final class Output {
    private static final int SMALLEST_BYTES = 512;
    private static final int LARGEST_BYTES = 128 * 1024;

    private final Channel channel;
    private @Nullable ByteBuf buffer;
    private int nextBytes = SMALLEST_BYTES;

    Output(Channel channel) {
        this.channel = channel;
    }

    /** Returns the current buffer if it has this much room. */
    @Nullable
    ByteBuf withRoom(int bytes) {
        ByteBuf current = buffer;
        return current != null && current.writableBytes() >= bytes ? current : null;
    }

    /** Starts a buffer. The last must have been handed over or discarded. */
    ByteBuf start(int bytes) {
        ByteBuf fresh = channel.alloc().directBuffer(Math.max(bytes, nextBytes));
        buffer = fresh;
        return fresh;
    }

    /** Queues the current buffer in the channel, without flushing, and returns its length. */
    @SuppressWarnings("FutureReturnValueIgnored") // a void promise reports failure through the pipeline
    int handOver() {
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
        channel.write(full, channel.voidPromise());
        return length;
    }

    void discard() {
        if (buffer != null) {
            buffer.release();
            buffer = null;
        }
    }
}
