package io.turnout.transport.common;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.codec.ByteToMessageDecoder;
import org.jspecify.annotations.Nullable;

/** What one socket has received and its connection has yet to handle. An idle socket holds no buffer. */
final class Input {
    private @Nullable ByteBuf buffer;

    void add(ByteBufAllocator allocator, ByteBuf bytes) {
        buffer = buffer == null ? bytes : ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(allocator, buffer, bytes);
    }

    void decodeWith(Connection connection) {
        ByteBuf all = buffer;
        if (all != null) {
            connection.decode(Buffers.bare(all));
            if (all.isReadable()) {
                all.discardSomeReadBytes();
            } else {
                discard();
            }
        }
    }

    int bytes() {
        return buffer == null ? 0 : buffer.readableBytes();
    }

    void discard() {
        if (buffer != null) {
            buffer.release();
            buffer = null;
        }
    }
}
