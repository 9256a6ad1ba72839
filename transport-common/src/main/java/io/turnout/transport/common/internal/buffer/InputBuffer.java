package io.turnout.transport.common.internal.buffer;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.turnout.transport.common.socket.InputHolder;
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

    public int heldBytes() {
        return buffer == null ? 0 : InputHolder.sizeOf(buffer);
    }

    /** Moves what is left of a read out of a buffer that is far larger. */
    public void shrink(ByteBufAllocator allocator) {
        if (buffer != null && heldBytes() / 4 > buffer.readableBytes()) {
            ByteBuf large = buffer;
            buffer = null;
            buffer = fitted(allocator, large);
        }
    }

    /** Releases a buffer, and returns its bytes in one of their own size. */
    public static ByteBuf fitted(ByteBufAllocator allocator, ByteBuf bytes) {
        try {
            return allocator.buffer(bytes.readableBytes()).writeBytes(bytes);
        } finally {
            bytes.release();
        }
    }

    public void discard() {
        if (buffer != null) {
            buffer.release();
            buffer = null;
        }
    }
}
