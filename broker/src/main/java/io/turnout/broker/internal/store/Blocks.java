package io.turnout.broker.internal.store;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.bytes.Slices;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Messages off the heap, each in a chain of equal blocks, so that memory cannot fragment whatever the order in which
 * they leave. A message is named by its first block, and counts the queues that hold it.
 */
final class Blocks {
    static final int BLOCK_BYTES = 256;
    static final int NONE = -1;
    private static final int SLAB_SHIFT = 11;
    private static final int SLAB_BLOCKS = 1 << SLAB_SHIFT;
    private static final int SLABS_KEPT = 32;
    private static final long CALM_MILLIS = 2000;

    private final List<ByteBuffer> slabs = new ArrayList<>();
    private final Scratch scratch = new Scratch();
    private final Scratch head = new Scratch();
    private int[] next = {};
    private int[] holders = {};
    private int firstFree = NONE;
    private int used;
    private boolean inBurst;
    private long lastBurstMillis;

    static int neededFor(Message message) {
        return (message.flatBytes() + BLOCK_BYTES - 1) / BLOCK_BYTES;
    }

    long usedBytes() {
        return (long) used * BLOCK_BYTES;
    }

    /** Copies a message in, with one holder. */
    int write(Message message) {
        int count = neededFor(message);
        while (slabs.size() * SLAB_BLOCKS - used < count) {
            addSlab(ByteBuffer.allocateDirect(SLAB_BLOCKS * BLOCK_BYTES));
        }
        // The head, topped up from the body to a block's end, and then the rest of the body from where it lies.
        Slice body = message.body;
        int headBytes = message.headBytes();
        int topUp = Math.min(body.length(), -headBytes & (BLOCK_BYTES - 1));
        Slice start = head.take(headBytes + topUp);
        message.flattenHead(start, 0, body.length());
        start.putBytes(headBytes, Slices.array(body), Slices.offset(body), topUp);

        int first = firstFree;
        fill(start.array(), 0, start.length());
        fill(Slices.array(body), Slices.offset(body) + topUp, body.length() - topUp);
        used += count;
        inBurst |= used > SLABS_KEPT * SLAB_BLOCKS;
        holders[first] = 1;
        return first;
    }

    /** Returns a flat copy, valid until the next read. It may have spare bytes at its end. */
    Slice read(int first, int count) {
        Slice flat = scratch.take(count * BLOCK_BYTES);
        for (int block = first, at = 0; at < flat.length(); block = next[block], at += BLOCK_BYTES) {
            slabOf(block).get(offsetOf(block), flat.array(), at, BLOCK_BYTES);
        }
        return flat;
    }

    long sequenceOf(int first) {
        return slabOf(first).getLong(offsetOf(first) + Message.SEQUENCE);
    }

    void retain(int first) {
        holders[first]++;
    }

    void release(int first, int count) {
        if (--holders[first] > 0) {
            return;
        }
        int last = first;
        for (int i = 1; i < count; i++) {
            last = next[last];
        }
        next[last] = firstFree;
        firstFree = first;
        used -= count;
    }

    /** Leaves what a burst took to the garbage collector, once no other has followed it for a while. */
    void trim(long nowMillis) {
        if (inBurst) {
            inBurst = false;
            lastBurstMillis = nowMillis;
        } else if (slabs.size() > SLABS_KEPT && used == 0 && nowMillis - lastBurstMillis >= CALM_MILLIS) {
            shrink();
        }
    }

    long reservedBytes() {
        return (long) slabs.size() * SLAB_BLOCKS * BLOCK_BYTES;
    }

    /** Takes blocks from the front of the free list, whose links then serve as the message's chain. */
    private void fill(byte[] source, int offset, int length) {
        int block = firstFree;
        for (int done = 0; done < length; done += BLOCK_BYTES) {
            slabOf(block).put(offsetOf(block), source, offset + done, Math.min(BLOCK_BYTES, length - done));
            block = next[block];
        }
        firstFree = block;
    }

    private void addSlab(ByteBuffer slab) {
        int start = slabs.size() * SLAB_BLOCKS;
        int end = start + SLAB_BLOCKS;
        if (next.length < end) {
            next = Arrays.copyOf(next, end + start / 2);
            holders = Arrays.copyOf(holders, next.length);
        }
        for (int block = start; block < end; block++) {
            next[block] = block + 1;
        }
        next[end - 1] = firstFree;
        firstFree = start;
        slabs.add(slab);
    }

    private void shrink() {
        List<ByteBuffer> kept = List.copyOf(slabs.subList(0, SLABS_KEPT));
        slabs.clear();
        next = new int[0];
        holders = new int[0];
        firstFree = NONE;
        kept.forEach(this::addSlab);
    }

    private ByteBuffer slabOf(int block) {
        return slabs.get(block >>> SLAB_SHIFT);
    }

    private static int offsetOf(int block) {
        return (block & (SLAB_BLOCKS - 1)) * BLOCK_BYTES;
    }
}
