package io.turnout.engine.internal.ring;

import java.lang.ref.SoftReference;
import org.jspecify.annotations.Nullable;

/** Memory that one writer fills with events, and that is reused once every reader has passed them. */
final class Chunk {
    /** A larger event gets a chunk to itself. */
    static final int STANDARD_BYTES = 16 * 1024;
    /** Pooled writers take powers of two from this size up, since any number of threads may have a claim open. */
    static final int SMALLEST_BYTES = 1024;

    final int id;
    final byte[] bytes;
    final Origin[] origins;
    /** No event here has a later place in the ring. Set when the writer is done with it. */
    long lastIndex;

    private @Nullable Spare spare;

    /** How a large one is held while it is spare, so that one huge event does not tie up the heap for good. */
    static final class Spare extends SoftReference<Chunk> {
        final int id;
        final int size;

        private Spare(Chunk chunk, int id, int size) {
            super(chunk);
            this.id = id;
            this.size = size;
        }
    }

    Chunk(int id, int size) {
        this.id = id;
        bytes = new byte[size];
        origins = new Origin[size > STANDARD_BYTES ? 1 : size / Layout.HEADER_BYTES];
    }

    Spare asSpare() {
        if (spare == null) {
            spare = new Spare(this, id, bytes.length);
        }
        return spare;
    }

    boolean isLarge() {
        return bytes.length > STANDARD_BYTES;
    }
}
