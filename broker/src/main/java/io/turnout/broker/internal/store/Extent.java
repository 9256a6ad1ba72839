package io.turnout.broker.internal.store;

/**
 * The part of the {@link PageFile} for 64 consecutive pages of a lane, with a bit for each in every mask. This is all
 * that the heap holds for 4,096 entries in the middle of a backlog.
 */
final class Extent {
    static final int PAGES = Long.SIZE;
    static final int POSITIONS = PAGES * Page.SLOTS;
    static final int HEAP_BYTES = 80;

    final Lane lane;
    final long base;
    final int number;

    /** Pages that have been written here and still have an entry. */
    long written;

    /** Those of them that are not on the heap. */
    long evicted;

    /** Evicted pages that have a durable entry. */
    long durable;

    /** Evicted pages that have an entry whose message is in memory. */
    long resident;

    /** Evicted pages that the reader thread is writing or reading. */
    long inTransfer;

    /** Whether it has been taken from its lane, and is only read to free its messages. */
    boolean isPurged;
    /** Whether it is to be freed once no page is in transfer. */
    boolean awaitsTransfer;

    Extent(Lane lane, long base, int number) {
        this.lane = lane;
        this.base = base;
        this.number = number;
    }

    static int indexOf(long position) {
        return (int) (position & (POSITIONS - 1)) / Page.SLOTS;
    }

    static long bitOf(long position) {
        return 1L << indexOf(position);
    }

    /** Notes that a page is on the heap again. Its slot stays, so that evicting it again unchanged takes no write. */
    void onLoaded(long pageBase) {
        long others = ~bitOf(pageBase);
        evicted &= others;
        durable &= others;
        resident &= others;
    }

    /** Returns the base of the first page in a mask. */
    long firstBase(long mask) {
        return base + (long) Long.numberOfTrailingZeros(mask) * Page.SLOTS;
    }
}
