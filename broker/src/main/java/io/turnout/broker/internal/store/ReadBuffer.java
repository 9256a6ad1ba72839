package io.turnout.broker.internal.store;

import io.turnout.engine.Slice;
import io.turnout.journal.JournalException;
import java.util.Objects;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/** Many messages, which the reader thread copies out of the journal for one {@link Window} and hands over at once. */
final class ReadBuffer extends ReaderThread.Job {
    /** The offset of a message that the journal could not give back. */
    static final int LOST = -1;

    private static final long AWAITED_NANOS = 200_000_000;
    private static final int MOST_ENTRIES = 4096;
    private static final int BYTES_PER_ENTRY = 64;
    private static final int WARM_ENTRIES = 64;
    private static final int WARM_BYTES = 16 << 10;
    private static final int BARE_BYTES = 200;
    private static final int ENTRY_BYTES = 2 * Long.BYTES + Integer.BYTES + 2 * Integer.BYTES;

    final int capacity;
    /** Where each message is in the journal. */
    final long[] locations;
    /** Where each is in its queue, in rising order. */
    final long[] positions;
    /** Where each starts in {@link #bytes}. */
    final int[] offsets;

    /** Given its array by the reader thread, since clearing a large one takes time. */
    final Slice bytes = new Slice();

    int asked;
    int filled;
    int usedBytes;
    /** The size of the message that did not fit, or 0. */
    int lackedBytes;
    /** What ended the reading early, or else what lost a message. */
    @Nullable
    JournalException fault;

    // The loop's alone.
    @Nullable
    Window window;

    int poolIndex;
    boolean isBeingFilled;
    boolean isUsedLately;
    /** Keeps the compiler from dropping the reads of {@link #warm}. */
    long warmSum;

    private final ReadAhead pool;
    private int warmUntil;
    private boolean awaited;
    private long awaitedFromNanos;
    private @Nullable Window filler;
    private String @Nullable [] names;

    ReadBuffer(ReadAhead pool, int capacity) {
        this.pool = pool;
        this.capacity = capacity;
        int entries = entriesFor(capacity);
        locations = new long[entries];
        positions = new long[entries];
        offsets = new int[entries];
    }

    static int entriesFor(int capacity) {
        return Math.max(1, Math.min(MOST_ENTRIES, capacity / BYTES_PER_ENTRY));
    }

    /** Returns the capacity that holds so many messages of a usual size. */
    static long capacityFor(int entries, int messageBytes) {
        return (long) entries * Math.max(BYTES_PER_ENTRY, messageBytes);
    }

    long heapBytes() {
        return BARE_BYTES + (long) capacity + (long) locations.length * ENTRY_BYTES;
    }

    /** Returns room for two names for each entry. */
    String[] names() {
        if (names == null) {
            names = new String[2 * locations.length];
        }
        return names;
    }

    /** Notes that a reader cannot go on without it. */
    ReadBuffer await() {
        awaited = true;
        awaitedFromNanos = System.nanoTime();
        return this;
    }

    /** Tells whether its reader has yet to see it, and may still come. It is not taken away then, so every reader gets on. */
    boolean isAwaited() {
        return awaited && System.nanoTime() - awaitedFromNanos < AWAITED_NANOS;
    }

    void onUse() {
        awaited = false;
        isUsedLately = true;
    }

    /**
     * Has the loop's core fetch the lines of the next few entries, which the reader thread's core wrote. Fetched together they cost
     * one wait, and otherwise one each.
     */
    void warm(int index) {
        if (index < warmUntil) {
            return;
        }
        warmUntil = Math.min(filled, index + WARM_ENTRIES);
        byte[] array = bytes.array();
        int from = Math.max(0, offsets[index]);
        int to = Math.min(from + WARM_BYTES, warmUntil < filled ? offsets[warmUntil] : usedBytes);
        long sum = 0;
        for (int at = from; at < to; at += BitUtil.CACHE_LINE_LENGTH) {
            sum += array[at];
        }
        for (int entry = index; entry < warmUntil; entry += BitUtil.CACHE_LINE_LENGTH / Long.BYTES) {
            sum += positions[entry] + (names == null || names[2 * entry] == null ? 0 : 1);
        }
        warmSum = sum;
    }

    void begin(long firstLocation, int entries) {
        filler = window;
        location = firstLocation;
        asked = entries;
        filled = 0;
        warmUntil = 0;
        usedBytes = 0;
        lackedBytes = 0;
        fault = null;
        isBeingFilled = true;
    }

    /** Adds an entry and returns its offset, or returns a negative number if it does not fit. */
    int claim(int length) {
        if (length > capacity - usedBytes) {
            lackedBytes = length;
            return -1;
        }
        if (bytes.length() == 0) {
            bytes.wrap(new byte[capacity], 0, capacity);
        }
        offsets[filled++] = usedBytes;
        usedBytes += length;
        return usedBytes - length;
    }

    @Override
    boolean step(long untilLocation) {
        return Objects.requireNonNull(filler).fill(this, untilLocation);
    }

    @Override
    void finish() {
        filler = null;
        isBeingFilled = false;
        isUsedLately = true;
        if (awaited) {
            await();
        }
        if (window == null) {
            pool.release(this);
        } else {
            window.onFilled(this);
        }
    }
}
