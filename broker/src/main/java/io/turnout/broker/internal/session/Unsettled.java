package io.turnout.broker.internal.session;

import io.turnout.broker.internal.store.Arrival;
import io.turnout.broker.spi.MemoryBudget;

/**
 * A session's unsettled deliveries, in order of tag, in one array. A settled one leaves a hole until the array is next
 * packed, so an index is valid only until the next {@link #add}.
 */
final class Unsettled {
    static final int ABSENT = -1;

    /** A row, and the spare rows that growing leaves for it. */
    static final int MOST_BYTES_EACH = 72;

    /** What the size of a channel covers. */
    private static final int LONGS_OWNED = 64;

    /** An array with this many rows for each delivery is no longer covered by what they count for. */
    private static final int SPARSE = 4;

    private static final int TAG = 0;
    private static final int PLACE = 1;
    /** The consumer's id in the high half, and the deadline and the state in the low. */
    private static final int HOLDER = 2;

    private static final int WIDTH = 3;
    private static final int SETTLED = 0;
    private static final int OPEN = 1;
    /** A transaction has settled it, and has yet to commit. */
    private static final int RESERVED = 2;

    private static final int STATE_BITS = 2;
    private static final int STATE_MASK = (1 << STATE_BITS) - 1;

    /** A deadline is kept in ticks since the start, rounded up, so that it fits beside the state. */
    private static final long TICK_MILLIS = 256;

    /** Over eight years, which stands for no deadline. */
    private static final int LAST_TICK = -1 >>> STATE_BITS;

    private final long startMillis;
    private final MemoryBudget.Account spares;
    private long spareBytes;
    private boolean closed;
    private long[] rows = {};
    private int first;
    private int end;
    private int count;

    Unsettled(long startMillis, MemoryBudget.Account spares) {
        this.spares = spares;
        this.startMillis = startMillis;
    }

    int first() {
        return first;
    }

    int count() {
        return count;
    }

    int end() {
        return end;
    }

    void add(long tag, long place, int consumerId, long deadlineMillis) {
        if (end * WIDTH == rows.length) {
            pack();
        }
        int at = end++ * WIDTH;
        rows[at + TAG] = tag;
        rows[at + PLACE] = place;
        long tick = Math.min((deadlineMillis - startMillis) / TICK_MILLIS + 1, LAST_TICK);
        rows[at + HOLDER] = (long) consumerId << 32 | tick << STATE_BITS | OPEN;
        count++;
    }

    /** Keeps an array that a burst has left mostly empty only if the account for spares has room. Indexes may change. */
    void trim() {
        if (spareBytes > 0 || rows.length <= Math.max(LONGS_OWNED, SPARSE * WIDTH * (long) count)) {
            return;
        }
        long bytes = (long) Long.BYTES * rows.length;
        if (!closed && spares.hasRoomFor(bytes)) {
            spareBytes = bytes;
            spares.add(bytes);
        } else {
            moveTo(new long[2 * count * WIDTH]);
        }
    }

    void close() {
        closed = true;
        forgetSpare();
    }

    /** Returns the index of an open or reserved delivery, or {@link #ABSENT}. */
    int find(long tag) {
        int low = first;
        int high = end - 1;
        // Tags are usually consecutive, which makes the first guess right.
        long guess = low <= high ? low + (tag - tag(low)) : low;
        for (int at = (int) Math.max(low, Math.min(high, guess)); low <= high; at = (low + high) >>> 1) {
            long found = tag(at);
            if (found == tag) {
                return state(at) == SETTLED ? ABSENT : at;
            } else if (found < tag) {
                low = at + 1;
            } else {
                high = at - 1;
            }
        }
        return ABSENT;
    }

    /** Returns the index of the first row with this tag or a later one, or {@link #end}. */
    int firstFrom(long tag) {
        int low = first;
        for (int high = end; low < high; ) {
            int middle = (low + high) >>> 1;
            if (tag(middle) < tag) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Returns the index of the open delivery with the earliest deadline, or {@link #ABSENT}. */
    int earliestOpen() {
        int earliest = ABSENT;
        for (int index = first; index < end; index++) {
            if (isOpen(index) && (earliest == ABSENT || deadline(index) < deadline(earliest))) {
                earliest = index;
            }
        }
        return earliest;
    }

    long deadline(int index) {
        int tick = (int) rows[index * WIDTH + HOLDER] >>> STATE_BITS;
        return tick == LAST_TICK ? Arrival.FOR_EVER : startMillis + tick * TICK_MILLIS;
    }

    long tag(int index) {
        return rows[index * WIDTH + TAG];
    }

    long place(int index) {
        return rows[index * WIDTH + PLACE];
    }

    int consumerId(int index) {
        return (int) (rows[index * WIDTH + HOLDER] >> 32);
    }

    boolean isOpen(int index) {
        return state(index) == OPEN;
    }

    void setReserved(int index, boolean reserved) {
        setState(index, reserved ? RESERVED : OPEN);
    }

    void remove(int index) {
        setState(index, SETTLED);
        count--;
        while (first < end && state(first) == SETTLED) {
            first++;
        }
    }

    private int state(int index) {
        return (int) rows[index * WIDTH + HOLDER] & STATE_MASK;
    }

    private void setState(int index, int state) {
        rows[index * WIDTH + HOLDER] += state - state(index);
    }

    private void pack() {
        int wanted = Math.max(4, 2 * count) * WIDTH;
        if (rows.length < wanted) {
            forgetSpare();
            moveTo(new long[wanted / 2 * 3]);
        } else {
            moveTo(rows);
        }
    }

    private void forgetSpare() {
        spares.add(-spareBytes);
        spareBytes = 0;
    }

    private void moveTo(long[] target) {
        int kept = 0;
        for (int index = first; index < end; index++) {
            if (state(index) != SETTLED) {
                System.arraycopy(rows, index * WIDTH, target, kept++ * WIDTH, WIDTH);
            }
        }
        rows = target;
        first = 0;
        end = kept;
    }
}
