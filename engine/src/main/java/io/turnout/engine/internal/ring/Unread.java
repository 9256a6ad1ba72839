package io.turnout.engine.internal.ring;

/** A count, at one moment, of the events for one destination that wait in the ring and its spill. */
public final class Unread {
    private final Ring ring;
    private final int id;
    private final long bornAt;
    private long count;
    private long lastSequence = -1;
    private long lastSpillNumber;

    /**
     * Counts the events after this sequence that were routed to this id under version {@code bornAt} or a later one.
     *
     * @param mark from {@link #mark}, taken before the destination was bound
     */
    public Unread(Ring ring, int id, long bornAt, long mark, long afterSequence) {
        this.ring = ring;
        this.id = id;
        this.bornAt = bornAt;
        synchronized (ring) { // nothing above the floor is reused meanwhile
            countInRing(Math.max(mark, afterSequence - ring.sequenceOf(0)));
            countInSpill();
        }
    }

    /** Marks the ring's present end, so that a brief subscription need not look through what came before it. */
    public static long mark(Ring ring) {
        return ring.sequencer.getCursor();
    }

    public long count() {
        return count;
    }

    /** Tells whether any of the events comes after this sequence. If not, one that has left the spill still may. */
    public boolean reachesBeyond(long sequence) {
        return lastSequence > sequence || waitsInSpill();
    }

    public boolean waitsInSpill() {
        return ring.causes().isInSpill(lastSpillNumber);
    }

    private void countInRing(long afterIndex) {
        long last = ring.sequencer.getCursor();
        for (long index = Math.max(ring.floor.get(), afterIndex) + 1; index <= last; index++) {
            if (ring.sequencer.isAvailable(index) && isWanted(ring.placeAt(index))) {
                count++;
                lastSequence = ring.sequenceOf(index);
            }
        }
    }

    private void countInSpill() {
        for (int i = 0; i < ring.spill.size(); i++) {
            int place = ring.spill.get(i);
            if (Layout.offset(place) != Spill.END_OF_CHUNK && isWanted(place)) {
                count++;
                lastSpillNumber = ring.causes().lastSpilled();
            }
        }
    }

    private boolean isWanted(int place) {
        if (place == Ring.VOID) {
            return false;
        }
        byte[] bytes = ring.chunks.byId(Layout.chunkId(place)).bytes;
        int offset = Layout.offset(place);
        long counts = Layout.getLong(bytes, offset + Layout.COUNTS);
        int matches = offset + Layout.headerBytes(Layout.flags(counts));
        for (int number = 0; number < Layout.matchCount(counts); number++) {
            if (Layout.getInt(bytes, matches + number * Integer.BYTES) == id) {
                return Layout.getLong(bytes, offset + Layout.VERSION) >= bornAt;
            }
        }
        return false;
    }
}
