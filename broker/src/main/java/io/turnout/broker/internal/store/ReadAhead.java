package io.turnout.broker.internal.store;

import io.turnout.engine.Slice;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the next messages of each reader of a stream, so that readers at many offsets share a few journal cursors and
 * pay for one seek in many deliveries. All windows lie in one ring off the heap, and shrink as more readers use it. A
 * window that has been overwritten is read again.
 */
final class ReadAhead {
    private static final int LARGEST_RING_BYTES = 32 << 20;
    private static final int LARGEST_WINDOW_BYTES = 64 << 10;

    /** Bounds the time that passing over other queues' events takes. */
    private static final long MOST_SEQUENCES_PER_WINDOW = 1 << 16;

    /** Before each flat message are its location and its length. */
    private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;

    /** One reader's part of the ring, in bytes since the ring's first use. */
    static final class Window {
        private long start;
        private long end;
        private long lap = -1;
    }

    private final ReadBack journal;
    private final int capacity;
    private final Scratch scratch = new Scratch();
    private ByteBuffer ring = ByteBuffer.allocate(0);
    private long written;
    private long lap;
    private int readersThisLap;
    private int readersLastLap;

    ReadAhead(ReadBack journal, long bytes) {
        this.journal = journal;
        capacity = (int) Math.max(LARGEST_WINDOW_BYTES, Math.min(LARGEST_RING_BYTES, bytes));
    }

    /** Shows a message in the target and drops those before it, or returns null if the window lacks it. */
    @Nullable
    Message find(Window window, long location, Message target) {
        while (window.start < window.end && written - window.start <= capacity) {
            int at = (int) (window.start % capacity);
            int length = ring.getInt(at + Long.BYTES);
            if (ring.getLong(at) == location) {
                Slice flat = scratch.take(length);
                ring.get(at + HEADER_BYTES, flat.array(), 0, length);
                return target.wrapFlat(flat, 0).hideBlindCopies();
            }
            window.start += HEADER_BYTES + length;
        }
        return null;
    }

    /**
     * Fills a window with a message that has just been read, and with those of the ready entries after it. Returns that
     * message again.
     *
     * @param page one that a cursor stands on
     * @param widestGap how far apart in the journal two of them may lie
     */
    @Nullable
    Message fill(Window window, Page page, int slot, long widestGap, Message message) {
        int windowBytes = (int) Math.min(LARGEST_WINDOW_BYTES, 2L * capacity / 3 / readers());
        boolean isNewest = page.base + slot + 1 == page.lane().nextPosition;
        if (isNewest) {
            return message;
        }
        if (HEADER_BYTES + message.flatBytes() > windowBytes / 2) {
            pass(window, windowBytes);
            return message;
        }
        begin(window, windowBytes);
        long first = page.locations[slot];
        put(first, message);
        putFollowing(page, slot, widestGap, window.start + windowBytes, message);
        window.end = written;
        return find(window, first, message);
    }

    private void putFollowing(Page firstPage, int firstSlot, long widestGap, long end, Message target) {
        long first = firstPage.locations[firstSlot];
        long last = first;
        for (Page page = firstPage; page != null; page = after(page)) {
            long slots = page == firstPage ? page.ready & (-2L << firstSlot) : page.ready;
            for (; slots != 0; slots &= slots - 1) {
                long location = page.locations[Long.numberOfTrailingZeros(slots)];
                boolean near = location > last
                        && location <= last + widestGap
                        && location <= first + MOST_SEQUENCES_PER_WINDOW;
                if (!near || !journal.tryRead(location, target) || written + HEADER_BYTES + target.flatBytes() > end) {
                    return;
                }
                put(location, target);
                last = location;
            }
        }
    }

    private static @Nullable Page after(Page page) {
        page.cursors++; // or loading the next might evict it
        try {
            return page.lane().after(page, page.base);
        } finally {
            page.cursors--;
        }
    }

    /** A window never wraps round the ring's end. */
    private void begin(Window window, int windowBytes) {
        if (ring.capacity() == 0) {
            ring = ByteBuffer.allocateDirect(capacity);
        }
        if (written + windowBytes > (lap + 1) * capacity) {
            written = ++lap * capacity;
            readersLastLap = readersThisLap;
            readersThisLap = 0;
        }
        if (window.lap != lap) {
            window.lap = lap;
            readersThisLap++;
        }
        window.start = written;
        window.end = written;
    }

    /** Uses up a window's room all the same, or laps would stop and windows stay small after most readers have left. */
    private void pass(Window window, int windowBytes) {
        if (windowBytes < LARGEST_WINDOW_BYTES && readers() > 1) {
            begin(window, windowBytes);
            written += windowBytes;
        }
    }

    private void put(long location, Message message) {
        int at = (int) (written % capacity);
        Slice flat = scratch.take(message.flatBytes());
        message.flatten(flat, 0);
        ring.putLong(at, location).putInt(at + Long.BYTES, flat.length());
        ring.put(at + HEADER_BYTES, flat.array(), 0, flat.length());
        written += HEADER_BYTES + flat.length();
    }

    private int readers() {
        return Math.max(1, Math.max(readersThisLap, readersLastLap));
    }
}
