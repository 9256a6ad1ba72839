package io.turnout.transport.common.internal.buffer;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one socket has received and its connection has yet to handle. An idle socket holds no buffer. */
public final class InputBuffer {
    private @Nullable ByteBuf buffer;

    public void add(ByteBufAllocator allocator, ByteBuf bytes) {
        buffer = buffer == null ? bytes : ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(allocator, buffer, bytes);
    }

    public void decodeWith(Consumer<ByteBuf> decoder) {
        ByteBuf all = buffer;
        if (all != null) {
            decoder.accept(BufferPool.unwrapped(all));
            if (all.isReadable()) {
                all.discardSomeReadBytes();
            } else {
                discard();
            }
        }
    }

    public int bytes() {
        return buffer == null ? 0 : buffer.readableBytes();
    }

    public void discard() {
        if (buffer != null) {
            buffer.release();
            buffer = null;
        }
    }
}
