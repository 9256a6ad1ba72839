package io.turnout.codec.amqp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.turnout.engine.Slice;
import java.util.ArrayList;
import java.util.List;

/** The parts of a body that have come so far. They lie in pooled buffers, and are not moved as more come. */
final class Fragments {
    /** Larger buffers are not reused. */
    private static final int LARGEST_BUFFER_BYTES = 1 << 20;

    /** Memory follows what has arrived, and not what was announced. */
    private static final int MOST_GROWTH = 2;

    private final ByteBufAllocator allocator;
    private final List<ByteBuf> buffers = new ArrayList<>();
    private int bytes;
    private int heldBytes;

    Fragments(ByteBufAllocator allocator) {
        this.allocator = allocator;
    }

    int bytes() {
        return bytes;
    }

    int heldBytes() {
        return heldBytes;
    }

    void add(Slice fragment, int bodySize) {
        for (int done = 0; done < fragment.length(); ) {
            if (buffers.isEmpty() || !last().isWritable()) {
                long wanted = Math.min(bodySize - bytes, (long) MOST_GROWTH * (bytes + fragment.length()));
                buffers.add(allocator.directBuffer((int) Math.min(wanted, LARGEST_BUFFER_BYTES)));
                heldBytes += last().maxFastWritableBytes();
            }
            int count = Math.min(fragment.length() - done, last().writableBytes());
            last().writeBytes(fragment.array(), fragment.offset() + done, count);
            done += count;
            bytes += count;
        }
    }

    void copyTo(Slice target) {
        for (int i = 0, at = target.offset(); i < buffers.size(); i++) {
            ByteBuf buffer = buffers.get(i);
            buffer.getBytes(0, target.array(), at, buffer.writerIndex());
            at += buffer.writerIndex();
        }
    }

    void clear() {
        while (!buffers.isEmpty()) {
            buffers.remove(buffers.size() - 1).release();
        }
        bytes = 0;
        heldBytes = 0;
    }

    private ByteBuf last() {
        return buffers.get(buffers.size() - 1);
    }
}
