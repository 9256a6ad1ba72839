package io.turnout.engine.internal.ring;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.agrona.BitUtil;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/** Lends chunks to writers and takes them back behind the readers. Guarded by the ring, but for {@link #byId}. */
final class ChunkPool {
    /** Lets a body whose size is a power of two fit, with its key and properties, without doubling the chunk. */
    private static final int LARGE_HEADROOM = 4096;

    private static final long SPARE_LARGE_BYTES = 64L << 20;
    /** One being written, one being read and one on its way back. */
    private static final int SPARES_OF_ANY_SIZE = 3;

    private volatile @Nullable Chunk[] byId = new Chunk[1024];
    private int idCount;
    private final IntArrayList freeIds = new IntArrayList();
    /** By size. Used oldest first: memory that has left the readers' caches is the quicker to write. */
    private final List<ArrayDeque<Chunk>> spare = new ArrayList<>();

    private final int standardCount;

    private final List<Chunk.Spare> spareLarge = new ArrayList<>();
    private long spareLargeBytes;
    private final ArrayDeque<Chunk> inFlight;
    private long inFlightBytes;

    ChunkPool(long bytes) {
        standardCount = (int) (bytes / Chunk.STANDARD_BYTES) + 4;
        for (int size = Chunk.SMALLEST_BYTES; size <= Chunk.STANDARD_BYTES; size *= 2) {
            spare.add(new ArrayDeque<>(size == Chunk.STANDARD_BYTES ? standardCount : 0));
        }
        inFlight = new ArrayDeque<>(standardCount);
        for (int i = 0; i < standardCount; i++) {
            giveBack(create(Chunk.STANDARD_BYTES));
        }
    }

    @SuppressWarnings("NullAway") // an id in the ring always names a chunk
    Chunk byId(int id) {
        return byId[id];
    }

    Chunk take(int minimumBytes) {
        if (minimumBytes <= Chunk.STANDARD_BYTES) {
            int size = BitUtil.findNextPositivePowerOfTwo(Math.max(minimumBytes, Chunk.SMALLEST_BYTES));
            return spareOf(size).isEmpty() ? create(size) : spareOf(size).remove();
        }
        int size = BitUtil.findNextPositivePowerOfTwo(minimumBytes - LARGE_HEADROOM) + LARGE_HEADROOM;
        for (int i = spareLarge.size() - 1; i >= 0; i--) {
            if (spareLarge.get(i).size == size) {
                Chunk chunk = spareLarge.get(i).get();
                if (chunk != null) {
                    removeLarge(i);
                    byId[chunk.id] = chunk;
                    return chunk;
                }
                freeIds.addInt(removeLarge(i));
            }
        }
        return create(size);
    }

    void retire(Chunk chunk, long lastIndex) {
        chunk.lastIndex = lastIndex;
        inFlight.add(chunk);
        inFlightBytes += chunk.bytes.length;
    }

    /** Takes back the chunks that every reader has passed, and returns the size of the rest. */
    long reclaim(long passedIndex) {
        while (!inFlight.isEmpty() && inFlight.element().lastIndex <= passedIndex) {
            Chunk chunk = inFlight.remove();
            inFlightBytes -= chunk.bytes.length;
            giveBack(chunk);
        }
        return inFlightBytes;
    }

    void giveBack(Chunk chunk) {
        if (!chunk.isLarge()) {
            spareOf(chunk.bytes.length).add(chunk);
            return;
        }
        spareLarge.add(chunk.asSpare());
        byId[chunk.id] = null;
        spareLargeBytes += chunk.bytes.length;
        while (spareLargeBytes > SPARE_LARGE_BYTES && spareLarge.size() > SPARES_OF_ANY_SIZE) {
            freeIds.addInt(removeLarge(0));
        }
    }

    /** Gives up the spare chunks beyond those that the pool began with. Large ones are held softly anyway. */
    void trim() {
        for (int size = Chunk.SMALLEST_BYTES; size <= Chunk.STANDARD_BYTES; size *= 2) {
            while (spareOf(size).size() > (size == Chunk.STANDARD_BYTES ? standardCount : 0)) {
                int id = spareOf(size).remove().id;
                byId[id] = null;
                freeIds.addInt(id);
            }
        }
    }

    private ArrayDeque<Chunk> spareOf(int size) {
        return spare.get(Integer.numberOfTrailingZeros(size / Chunk.SMALLEST_BYTES));
    }

    /** Returns its id. */
    private int removeLarge(int index) {
        Chunk.Spare removed = spareLarge.remove(index);
        spareLargeBytes -= removed.size;
        return removed.id;
    }

    private Chunk create(int size) {
        if (freeIds.isEmpty() && idCount == Layout.CHUNK_IDS) {
            throw new IllegalStateException("unread events fill all " + idCount + " chunks that the ring can address");
        }
        Chunk chunk = new Chunk(freeIds.isEmpty() ? idCount : freeIds.getInt(freeIds.size() - 1), size);
        if (freeIds.isEmpty()) {
            idCount++;
        } else {
            freeIds.removeAt(freeIds.size() - 1);
        }
        @Nullable Chunk[] table = chunk.id < byId.length ? byId : Arrays.copyOf(byId, 2 * byId.length);
        table[chunk.id] = chunk;
        byId = table;
        return chunk;
    }
}
