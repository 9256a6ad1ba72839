package io.turnout.broker.internal.store;

import io.turnout.journal.JournalException;
import io.turnout.journal.spi.RecordLog;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads ahead the messages of a lane's entries. What lies at a location never changes, and a buffer is only ever searched
 * for the location that an entry has now. So nothing that happens to the queue during a read can make it wrong.
 */
final class EntryWindow extends Window {
    static final ToLongFunction<Page> READY = page -> page.ready;
    static final ToLongFunction<Page> HELD = page -> page.live & ~page.ready;

    private static final int MOST_PAGES = 256;

    /** Each may be a wait for the disk, during which other readers wait too. */
    private static final int MOST_JUMPS = 64;

    private static final long NO_PAGE = -1;

    /** Chooses the slots of a page that are likely to be asked for. */
    private final ToLongFunction<Page> choice;

    /** The index in the current buffer of the message that was shown last. */
    private int shown;
    /** The base of the page from which reading ahead was last tried. */
    private long triedBase = NO_PAGE;

    EntryWindow(ReadAhead pool, ToLongFunction<Page> choice) {
        super(pool);
        this.choice = choice;
    }

    /** Returns the target, null, or {@link Message#LOST}, as {@link Contents#load} does. */
    @Nullable
    Message load(Page page, int slot, Message target) {
        long location = page.locations[slot];
        ReadBuffer buffer = find(location, page.base + slot);
        if (buffer == null) {
            return miss(location, page.base + slot, page);
        }
        if (next == null && shown >= readAheadAfter(buffer) && page.base != triedBase && mayAsk()) {
            triedBase = page.base;
            pool.request.asked = 0;
            list(page, buffer.positions[buffer.filled - 1] + 1);
            ask(false);
        }
        return show(buffer, shown, target);
    }

    /** As {@link #load}, for one message whose entry is not known. */
    @Nullable
    Message load(long location, Message target) {
        ReadBuffer buffer = find(location, 0);
        return buffer == null ? miss(location, 0, null) : show(buffer, shown, target);
    }

    /** As {@link #load}, but asks for nothing, and does not count as this window's progress. */
    @Nullable
    Message peek(Page page, int slot, Message target) {
        ReadBuffer buffer = current;
        int index = buffer == null ? -1 : indexOf(buffer, page.locations[slot], page.base + slot);
        return buffer == null || index < 0 ? null : show(buffer, index, target);
    }

    @Override
    boolean fill(ReadBuffer buffer, long untilLocation) {
        ReadBack journal = pool.readBack; // once, since the loop writes this object's cache line for each message
        for (int i = 0; i < MESSAGES_PER_STEP && buffer.location <= untilLocation; i++) {
            if (!copy(journal, buffer) || buffer.filled == buffer.asked) {
                return false;
            }
            buffer.location = buffer.locations[buffer.filled];
        }
        return true;
    }

    @Override
    void onFilled(ReadBuffer buffer) {
        super.onFilled(buffer);
        if (buffer.filled == 0) {
            drop(buffer);
            if (buffer.lackedBytes == 0) { // it has met a fault
                putOff();
            }
        }
    }

    /** Copies the buffer's next message into it, and tells whether it may go on. */
    private static boolean copy(ReadBack journal, ReadBuffer buffer) {
        try {
            Message message = journal.read(buffer.location);
            int at = buffer.claim(message.flatBytes());
            if (at >= 0) {
                message.flatten(buffer.bytes, at);
            }
            return at >= 0;
        } catch (JournalException e) {
            if (e.isTemporary()) {
                journal.close(); // our own handles may be all that the system lacks
            } else {
                buffer.offsets[buffer.filled++] = ReadBuffer.LOST;
            }
            buffer.fault = e;
            return !e.isTemporary();
        }
    }

    /** Returns the buffer that has a message, which is then the current one, and notes where. */
    private @Nullable ReadBuffer find(long location, long position) {
        int index = current == null ? -1 : indexOf(current, location, position);
        if (index < 0 && moveOn()) {
            shown = -1;
            triedBase = NO_PAGE;
            index = indexOf(Objects.requireNonNull(current), location, position);
        }
        if (index < 0) {
            return null;
        }
        shown = index;
        return current;
    }

    private int indexOf(ReadBuffer buffer, long location, long position) {
        int index = shown + 1 < buffer.filled && buffer.positions[shown + 1] == position
                ? shown + 1
                : Arrays.binarySearch(buffer.positions, 0, buffer.filled, position);
        return index >= 0 && buffer.locations[index] == location ? index : -1;
    }

    private Message show(ReadBuffer buffer, int index, Message target) {
        buffer.onUse();
        buffer.warm(index);
        return buffer.offsets[index] == ReadBuffer.LOST
                ? pool.reportLost(Objects.requireNonNull(buffer.fault).getMessage())
                : target.wrapFlat(buffer.bytes, buffer.offsets[index]).hideBlindCopies();
    }

    private @Nullable Message miss(long location, long position, @Nullable Page page) {
        if (!mayAsk()) {
            return null;
        }
        if (!isWritten(location)) {
            long number = Location.number(location);
            boolean copy = Location.isCopy(location);
            pool.records.requestWrite(copy ? RecordLog.NONE : number, copy ? number : RecordLog.NONE);
            return pool.records.failure() == null ? null : pool.reportLost("it failed before the message was written");
        }
        if (current != null && shown == current.filled - 1) {
            drop(current);
        } else if (current != null) { // it stays, for another who may be using this window
            current.onUse();
            shrink();
        }
        pool.request.asked = 1;
        pool.request.locations[0] = location;
        pool.request.positions[0] = position;
        if (page != null) {
            list(page, position + 1);
        }
        ask(true);
        return null;
    }

    /** Adds to the request the chosen entries from a position on, as far as their pages are on the heap. */
    private void list(Page first, long from) {
        ReadBuffer request = pool.request;
        int most = Math.min(ReadBuffer.entriesFor(mostBytes()), Math.max(1, mostBytes() / messageBytes));
        long writtenSequence = pool.journal.writtenSequence();
        long previous = 0;
        int jumps = 0;
        Page page = first;
        for (int pages = 0;
                page != null && pages < MOST_PAGES;
                pages++, page = page.lane().successor(page)) {
            long slots = page.slotsFrom(from);
            for (slots &= slots == 0 ? 0 : choice.applyAsLong(page); slots != 0; slots &= slots - 1) {
                int slot = Long.numberOfTrailingZeros(slots);
                long location = page.locations[slot];
                if (Location.isResident(location)) {
                    continue;
                }
                jumps += location > previous && location <= previous + ReadBack.NEAR_SEQUENCES ? 0 : 1;
                boolean written =
                        Location.isCopy(location) ? isWritten(location) : Location.number(location) <= writtenSequence;
                if (request.asked >= most || jumps > MOST_JUMPS || !written) {
                    return;
                }
                request.locations[request.asked] = location;
                request.positions[request.asked++] = page.base + slot;
                previous = location;
            }
        }
    }

    private void ask(boolean awaited) {
        ReadBuffer request = pool.request;
        long bytes = Math.max(messageBytes, Math.min(mostBytes(), ReadBuffer.capacityFor(request.asked, messageBytes)));
        ReadBuffer buffer = request.asked == 0 ? null : takeNext((int) bytes, awaited);
        if (buffer != null) {
            int count = Math.min(request.asked, buffer.locations.length);
            System.arraycopy(request.locations, 0, buffer.locations, 0, count);
            System.arraycopy(request.positions, 0, buffer.positions, 0, count);
            buffer.begin(request.locations[0], count);
            pool.reader.submit(buffer);
        }
    }

    private boolean isWritten(long location) {
        return Location.number(location)
                <= (Location.isCopy(location) ? pool.records.writtenTicket() : pool.journal.writtenSequence());
    }
}
