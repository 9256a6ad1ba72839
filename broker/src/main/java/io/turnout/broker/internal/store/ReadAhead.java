package io.turnout.broker.internal.store;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.WARNING;

import io.turnout.broker.spi.MemoryBudget;
import io.turnout.journal.JournalException;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordLog;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * Shares the memory for reading ahead evenly among all {@linkplain Window windows}. It is a cache: a reader that waits takes
 * the buffers of others, who read them again, and if none can be taken yet it waits in line. The account is overdrawn by one buffer at most, so a message of any size gets
 * through. The loop owns it.
 */
final class ReadAhead {
    private static final System.Logger LOG = System.getLogger(ReadAhead.class.getName());
    private static final int SMALLEST_BUFFER_BYTES = 512;
    private static final int LARGEST_SHARE_BYTES = 1 << 20;
    private static final long IDLE_NANOS = 1_000_000_000;

    final ReaderThread reader;
    final JournalAccess journal;
    final RecordLog records;
    /** The reader thread's. */
    final ReadBack readBack;
    /** Where a window lists what it wants, before it knows how large a buffer that takes. */
    final ReadBuffer request = new ReadBuffer(this, LARGEST_SHARE_BYTES);

    private final MemoryBudget.Account memory;
    private final List<ReadBuffer> inUse = new ArrayList<>();
    /** By the logarithm of their capacity. */
    private final List<ArrayDeque<ReadBuffer>> spares = Stream.generate(() -> new ArrayDeque<ReadBuffer>(0))
            .limit(Integer.SIZE)
            .toList();

    private final ArrayDeque<Window> line = new ArrayDeque<>();
    private long spareBytes;
    private int windows;
    private int hand;
    private long trimmedAtNanos;
    private long lost;
    private long refusals;

    ReadAhead(ReaderThread reader, JournalAccess journal, RecordLog records, MemoryBudget.Account memory) {
        this.reader = reader;
        this.journal = journal;
        this.records = records;
        this.memory = memory;
        readBack = new ReadBack(journal);
    }

    boolean isIdle() {
        return line.isEmpty() && reader.isIdle();
    }

    /** Counts a window that has begun to want memory, or with -1 one that has ceased to. */
    void countWindow(int change) {
        windows += change;
    }

    /** Returns how large a buffer may be for every window to have two. */
    int shareBytes() {
        long share = Math.min(LARGEST_SHARE_BYTES, memory.limitBytes() / (2L * windows + 2));
        return Integer.highestOneBit((int) Math.max(SMALLEST_BUFFER_BYTES, share));
    }

    /** Returns a buffer that nobody waits for yet, or null unless there is plenty of room. */
    @Nullable
    ReadBuffer takeIfPlenty(int bytes) {
        return line.isEmpty() && memory.allows((usedBytes() + bytes) / 3 * 4) ? take(bytes) : null;
    }

    /** Returns a buffer, or else null, and has the window {@linkplain Window#grant granted} one in its turn. */
    @Nullable
    ReadBuffer takeOrWait(Window window, int bytes) {
        if (line.isEmpty() && makeRoom()) {
            return take(bytes).await();
        }
        line.add(window);
        reader.retrySoon();
        return null;
    }

    /** Begins a turn, and tells whether any window in line has got its buffer. */
    boolean poll() {
        int waiting = line.size();
        while (!line.isEmpty() && makeRoom()) {
            Window window = line.remove();
            if (window.lackedBytes() > 0) {
                window.grant(take(window.lackedBytes()).await());
            }
        }
        if (!line.isEmpty()) {
            reader.retrySoon();
        }
        if (memory.usedBytes() > 0 && System.nanoTime() - trimmedAtNanos >= IDLE_NANOS) {
            trim();
        }
        return line.size() < waiting;
    }

    private ReadBuffer take(int bytes) {
        int capacity = roundUp(Math.max(SMALLEST_BUFFER_BYTES, bytes));
        ReadBuffer buffer = sparesFor(capacity).peekLast();
        if (buffer != null && buffer.capacity >= capacity) {
            spareBytes -= sparesFor(capacity).removeLast().heapBytes();
        } else {
            buffer = new ReadBuffer(this, capacity);
            memory.add(buffer.heapBytes());
        }
        dropSpares();
        buffer.onUse();
        buffer.poolIndex = inUse.size();
        inUse.add(buffer);
        return buffer;
    }

    /** Takes a buffer back, at once or when the reader thread has done with it. Its bytes stay until the next take. */
    void release(ReadBuffer buffer) {
        buffer.window = null;
        if (!buffer.isBeingFilled) {
            ReadBuffer last = inUse.remove(inUse.size() - 1);
            if (last != buffer) {
                inUse.set(buffer.poolIndex, last);
                last.poolIndex = buffer.poolIndex;
            }
            sparesFor(buffer.capacity).addLast(buffer);
            spareBytes += buffer.heapBytes();
        }
    }

    /** Gives up the buffers that nobody has used since the last time. */
    private void trim() {
        trimmedAtNanos = System.nanoTime();
        for (int i = 0; i < spares.size(); i++) {
            ArrayDeque<ReadBuffer> ofSize = spares.get(i);
            for (int count = ofSize.size(); count > 0; count--) {
                if (wasUsed(ofSize.getFirst())) {
                    ofSize.addLast(ofSize.removeFirst());
                } else {
                    drop(ofSize.removeFirst());
                }
            }
        }
        for (int i = inUse.size() - 1; i >= 0; i--) {
            ReadBuffer buffer = inUse.get(i);
            if (!buffer.isBeingFilled && !wasUsed(buffer) && buffer.window != null) {
                buffer.window.drop(buffer);
            }
        }
    }

    /** One damaged file can hold a million messages, so the reports thin out. */
    Message reportLost(@Nullable String cause) {
        if (Long.bitCount(++lost) == 1) {
            LOG.log(
                    ERROR,
                    "a queued message is lost ({0} so far), since the journal cannot give it back: {1}",
                    lost,
                    cause);
        }
        return Message.LOST;
    }

    void reportRefusal(JournalException cause) {
        if (Long.bitCount(++refusals) == 1) {
            LOG.log(WARNING, "queued messages wait, and will be tried again: {0}", cause.getMessage());
        }
    }

    private long usedBytes() {
        return memory.usedBytes() - spareBytes;
    }

    private boolean makeRoom() {
        for (int looks = inUse.size(); looks > 0 && !memory.allows(usedBytes()); looks--) {
            hand = hand + 1 < inUse.size() ? hand + 1 : 0;
            ReadBuffer buffer = inUse.get(hand);
            if (!buffer.isBeingFilled && !buffer.isAwaited() && buffer.window != null) {
                buffer.window.drop(buffer);
            }
        }
        return memory.allows(usedBytes());
    }

    private void dropSpares() {
        for (int i = spares.size() - 1; i >= 0 && !memory.hasRoomFor(0); i--) {
            while (!spares.get(i).isEmpty() && !memory.hasRoomFor(0)) {
                drop(spares.get(i).removeFirst());
            }
        }
    }

    private void drop(ReadBuffer spare) {
        spareBytes -= spare.heapBytes();
        memory.add(-spare.heapBytes());
    }

    private ArrayDeque<ReadBuffer> sparesFor(int capacity) {
        return spares.get(log(capacity));
    }

    private static boolean wasUsed(ReadBuffer buffer) {
        boolean used = buffer.isUsedLately;
        buffer.isUsedLately = false;
        return used;
    }

    /** There are few sizes, so that buffers can be reused. One for a single large message wastes an eighth at most. */
    private static int roundUp(int bytes) {
        return BitUtil.align(bytes, 1 << (log(bytes) - (bytes > LARGEST_SHARE_BYTES ? 4 : 0)));
    }

    private static int log(int bytes) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(bytes - 1);
    }
}
