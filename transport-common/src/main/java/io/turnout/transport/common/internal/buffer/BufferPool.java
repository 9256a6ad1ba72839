package io.turnout.transport.common.internal.buffer;

import io.netty.buffer.AbstractByteBufAllocator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.WrappedByteBuf;
import io.netty.util.IllegalReferenceCountException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps the buffers that sockets have finished with, and gives them out again. Netty's allocators make garbage as they
 * sample for leaks, and only a setting for the whole process stops that. The loop owns this and all its buffers.
 */
public final class BufferPool extends AbstractByteBufAllocator {
    private static final int SMALLEST_BYTES = 512;
    private static final int LARGEST_BYTES = 1 << 20;
    private static final long LEAST_SPARE_BYTES = 16 << 20;

    /** Enough for the largest bodies, coming and going. */
    private static final long MOST_SPARE_BYTES = 96 << 20;

    /** By their capacity, which is a power of two. */
    private final List<ArrayDeque<Reusable>> spares = Stream.generate(ArrayDeque<Reusable>::new)
            .limit(log2(LARGEST_BYTES) + 1)
            .toList();

    private final long spareLimitBytes;
    private int spareBytes;

    public BufferPool(long memoryLimitBytes) {
        super(true);
        spareLimitBytes = Math.max(LEAST_SPARE_BYTES, Math.min(MOST_SPARE_BYTES, memoryLimitBytes / 2));
    }

    /** Returns the buffer without the pool's wrapper, which is quicker to read and write. Release the wrapper, not this. */
    static ByteBuf unwrapped(ByteBuf buffer) {
        return buffer instanceof Reusable ? buffer.unwrap() : buffer;
    }

    /** Gives every spare buffer back to Netty. */
    public void releaseSpares() {
        for (ArrayDeque<Reusable> line : spares) {
            line.forEach(spare -> spare.unwrap().release());
            line.clear();
        }
        spareBytes = 0;
    }

    @Override
    public boolean isDirectBufferPooled() {
        return true;
    }

    @Override
    protected ByteBuf newHeapBuffer(int capacity, int maxCapacity) {
        return PooledByteBufAllocator.DEFAULT.heapBuffer(capacity, maxCapacity);
    }

    @Override
    protected ByteBuf newDirectBuffer(int capacity, int maxCapacity) {
        if (capacity < SMALLEST_BYTES || capacity > LARGEST_BYTES || maxCapacity != Integer.MAX_VALUE) {
            return allocate(capacity, maxCapacity);
        }
        int power = log2(capacity - 1) + 1;
        Reusable buffer = spares.get(power).pollLast();
        if (buffer == null) {
            buffer = new Reusable(allocate(1 << power, Integer.MAX_VALUE));
        } else {
            spareBytes -= buffer.size;
            buffer.spare = false;
        }
        return buffer.clear().capacity(capacity); // Netty relies on getting just what it asked for
    }

    /** A buffer that cannot be had leaves nothing half changed, so it costs one connection and not, as an error would, all. */
    private static ByteBuf allocate(int capacity, int maxCapacity) {
        try {
            return PooledByteBufAllocator.DEFAULT.directBuffer(capacity, maxCapacity);
        } catch (OutOfMemoryError e) {
            throw new IllegalStateException("no memory for a socket's buffer of " + capacity + " bytes", e);
        }
    }

    private static int log2(int bytes) {
        return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(bytes);
    }

    private final class Reusable extends WrappedByteBuf {
        final int size;
        boolean spare;

        Reusable(ByteBuf pooled) {
            super(pooled);
            size = pooled.capacity();
        }

        @Override
        public boolean release() {
            return release(1);
        }

        @Override
        public boolean release(int decrement) {
            if (spare) {
                throw new IllegalReferenceCountException(0, -decrement);
            }
            if (decrement != 1 || refCnt() != 1) {
                return super.release(decrement);
            }
            capacity(size); // a buffer that has grown returns to its first size class
            if (spareBytes + size > spareLimitBytes) {
                releaseSpares(); // otherwise sizes that are no longer used would fill the pool for good
            }
            spare = true;
            spareBytes += size;
            spares.get(log2(size)).addLast(this);
            return true;
        }
    }
}
