package io.turnout.engine.internal.ring;

/** Memory that one writer fills with events, and that is reused once every reader has passed them. */
final class Chunk {
    /** Small enough for every publishing thread to hold one. A larger event gets a chunk to itself. */
    static final int STANDARD_BYTES = 16 * 1024;

    final int id;
    final byte[] bytes;
    final Origin[] origins;
    /** No event here has a later place in the ring. Set when the writer is done with it. */
    long lastIndex;

    Chunk(int id, int size) {
        this.id = id;
        bytes = new byte[size];
        origins = new Origin[size > STANDARD_BYTES ? 1 : size / Layout.HEADER_BYTES];
    }

    boolean isLarge() {
        return bytes.length > STANDARD_BYTES;
    }
}
