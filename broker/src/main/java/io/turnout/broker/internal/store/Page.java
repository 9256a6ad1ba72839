package io.turnout.broker.internal.store;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The entries at 64 consecutive positions of a lane, with a bit for each in every mask. A page lives as long as one of
 * its entries does. Its id and a slot make a <em>place</em>, the number by which the rest of the broker names an entry.
 * A place is valid while its entry is held or a cursor stands on it. At other times the page may be evicted, and come
 * back under another id.
 */
final class Page {
    static final int SLOTS = Long.SIZE;
    private static final int SLOT_BITS = 6;
    static final int BARE_BYTES = 104 + 16 + SLOTS * Long.BYTES;

    final long[] locations = new long[SLOTS];
    int id;
    long base;

    /** Entries that are still in the queue: ready, or held by a delivery. */
    long live;

    long ready;
    long redelivered;
    long durable;

    /** Entries whose slot in {@link #deadlines} is valid. */
    long expiring;

    /** How many cursors stand here. */
    int cursors;

    /** Whether the page has been read from an {@link Extent}, which keeps its slot. */
    boolean hasSlot;

    /** Whether that slot is up to date. A held entry has been taken first, so changes to it need not clear this. */
    boolean isSaved;

    long @Nullable [] deadlines;
    int @Nullable [] bodyBytes;
    /** Each is an {@link EntryState}. */
    int @Nullable [] states;

    @Nullable
    Lane lane;

    @Nullable
    Page previous;

    @Nullable
    Page next;

    static int idOf(long place) {
        return (int) (place >>> SLOT_BITS);
    }

    static int slotOf(long placeOrPosition) {
        return (int) placeOrPosition & (SLOTS - 1);
    }

    static long bitOf(long placeOrPosition) {
        return 1L << slotOf(placeOrPosition);
    }

    /** Returns the mask of the slots from a position on. */
    long slotsFrom(long position) {
        return position >= base + SLOTS ? 0 : -1L << Math.max(0, position - base);
    }

    long place(int slot) {
        return (long) id << SLOT_BITS | slot;
    }

    Lane lane() {
        return Objects.requireNonNull(lane);
    }

    long deadline(int slot) {
        return (expiring & bitOf(slot)) == 0 || deadlines == null ? Arrival.FOR_EVER : deadlines[slot];
    }

    int bodyBytes(int slot) {
        return bodyBytes == null ? 0 : bodyBytes[slot];
    }

    int state(int slot) {
        return states == null ? EntryState.FRESH : states[slot];
    }

    boolean isRedelivered(int slot) {
        return (redelivered & bitOf(slot)) != 0 || base + slot < lane().redeliveredBelow;
    }

    /** Tells whether no place on this page is in use, and no entry can be added to it. */
    boolean isEvictable() {
        return live != 0 && live == ready && cursors == 0 && base + SLOTS <= lane().nextPosition;
    }

    boolean hasResidentMessage() {
        for (long rest = live; rest != 0; rest &= rest - 1) {
            if (Location.isResident(locations[Long.numberOfTrailingZeros(rest)])) {
                return true;
            }
        }
        return false;
    }

    int heapBytes() {
        return BARE_BYTES
                + (deadlines == null ? 0 : SLOTS * Long.BYTES)
                + (bodyBytes == null ? 0 : SLOTS * Integer.BYTES)
                + (states == null ? 0 : SLOTS * Integer.BYTES);
    }
}
