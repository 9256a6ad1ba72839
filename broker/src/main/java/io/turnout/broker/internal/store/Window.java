package io.turnout.broker.internal.store;

import io.turnout.journal.JournalException;
import org.jspecify.annotations.Nullable;

/**
 * What has been read ahead for one reader: a buffer that it is taking messages from, and one that the reader thread fills
 * meanwhile. Buffers start small, and grow while they are read in order. Either may be taken away between two calls.
 */
abstract class Window {
    /** Few enough that other jobs do not wait long for the reader thread. */
    static final int MESSAGES_PER_STEP = 256;

    private static final int FIRST_BYTES = 16 << 10;
    private static final int MOST_BEFORE_READING_AHEAD = 16;
    private static final int GROWTH = 4;
    private static final long REFUSAL_NANOS = 100_000_000;

    final ReadAhead pool;

    @Nullable
    ReadBuffer current;

    @Nullable
    ReadBuffer next;

    /** The usual size in the last buffer, or a guess. */
    int messageBytes = 256;

    private int wantedBytes = FIRST_BYTES;
    /** The size of the message that the last buffer had no room for. */
    private int leastBytes;

    /** The size of the buffer that this window waits in line for, or 0. */
    private int lackedBytes;
    /** The buffer that it has got there, until its reader asks again. */
    private @Nullable ReadBuffer granted;

    private boolean isCounted;
    private boolean isRefused;
    private long refusedAtNanos;

    Window(ReadAhead pool) {
        this.pool = pool;
    }

    /** Runs on the reader thread, as {@link ReaderThread.Job#step}. */
    abstract boolean fill(ReadBuffer buffer, long untilLocation);

    void onFilled(ReadBuffer buffer) {
        leastBytes = buffer.lackedBytes;
        messageBytes = buffer.usedBytes > 0 ? buffer.usedBytes / buffer.filled + 1 : Math.max(1, leastBytes);
        JournalException fault = buffer.fault;
        if (fault != null && fault.isTemporary()) {
            pool.reportRefusal(fault);
            putOff();
        }
    }

    /** Has nothing more asked for a while. */
    final void putOff() {
        isRefused = true;
        refusedAtNanos = System.nanoTime();
    }

    /** Tells whether a buffer may be asked for now. If not, there will be news when it may. */
    final boolean mayAsk() {
        isRefused = isRefused && System.nanoTime() - refusedAtNanos < REFUSAL_NANOS;
        if (isRefused) {
            pool.reader.retrySoon();
        }
        return next == null && !isRefused && lackedBytes == 0;
    }

    /** Returns how many messages of a buffer are taken before the next is asked for. A reader that jumps about takes fewer. */
    static int readAheadAfter(ReadBuffer buffer) {
        return Math.min(buffer.filled / 4, MOST_BEFORE_READING_AHEAD);
    }

    /** Returns the most bytes that the next buffer should have. */
    final int mostBytes() {
        return Math.min(wantedBytes, pool.shareBytes());
    }

    /** Starts small again, for a reader that has jumped. */
    final void shrink() {
        wantedBytes = FIRST_BYTES;
    }

    /** Takes the next buffer, unless there is no room. The caller describes what it wants in it, and submits it. */
    final @Nullable ReadBuffer takeNext(int bytes, boolean awaited) {
        int needed = Math.max(bytes, leastBytes);
        ReadBuffer buffer = granted; // whatever its size: one that is too small tells what is needed
        granted = null;
        if (buffer == null) {
            buffer = awaited ? pool.takeOrWait(this, needed) : pool.takeIfPlenty(needed);
        }
        if (buffer != null) {
            buffer.window = this;
            wantedBytes = GROWTH * mostBytes();
            next = buffer;
        } else if (awaited) {
            lackedBytes = needed;
        }
        recount();
        return buffer;
    }

    final int lackedBytes() {
        return lackedBytes;
    }

    final void grant(ReadBuffer buffer) {
        lackedBytes = 0;
        buffer.window = this;
        granted = buffer;
    }

    /** Goes on to the next buffer if that has been filled, and tells whether it has. */
    final boolean moveOn() {
        if (next == null || next.isBeingFilled) {
            return false;
        }
        drop(current);
        current = next;
        next = null;
        return true;
    }

    final void drop(@Nullable ReadBuffer buffer) {
        if (buffer != null) {
            current = current == buffer ? null : current;
            next = next == buffer ? null : next;
            granted = granted == buffer ? null : granted;
            pool.release(buffer);
            recount();
        }
    }

    void close() {
        drop(current);
        drop(next);
        drop(granted);
        lackedBytes = 0;
        recount();
    }

    private void recount() {
        boolean wantsMemory = current != null || next != null || granted != null || lackedBytes > 0;
        if (wantsMemory != isCounted) {
            isCounted = wantsMemory;
            pool.countWindow(wantsMemory ? 1 : -1);
        }
    }
}
