package io.turnout.broker.internal.store;

import io.turnout.engine.Slice;
import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;
import java.util.Arrays;

/**
 * Packs entries into one record. Each is a byte of flags and then only the numbers that do not follow from the entry
 * before it, as zigzag varints, so a queue's run of consecutive events takes a byte a message.
 */
final class EntryWriter {
    /** The queue's id and the priority follow. */
    static final int LANE = 1;
    /** The position's distance from the last one follows; otherwise that is 1. */
    static final int POSITION = 2;
    /** The same for the sequence or ticket. */
    static final int NUMBER = 4;
    /** In a removal: a mask follows, of the entries that go among the 64 from this position. */
    static final int SLOTS = 4;
    /** The number is the ticket of a copy. */
    static final int COPY = 8;

    static final int REDELIVERED = 16;
    /** The body's length follows. */
    static final int BODY_BYTES = 32;
    /** The deadline's distance from the last one follows. */
    static final int DEADLINE = 64;
    /** This is no entry: the position is the next that the lane gives out. */
    static final int END_OF_LANE = 128;

    private static final int RECORD_BYTES = 64 * 1024;
    private static final int LARGEST_ENTRY_BYTES = 64;

    private final RecordKind kind;
    private byte[] bytes = new byte[RECORD_BYTES + 1024];
    private int length = Payloads.HEADER_BYTES;
    private long queueId;
    private int priority;
    private long position;
    private long number;
    private long deadline;

    EntryWriter(RecordKind kind, byte sort) {
        this.kind = kind;
        Payloads.putHeader(bytes, sort);
    }

    boolean isEmpty() {
        return length == Payloads.HEADER_BYTES;
    }

    boolean isFull() {
        return length > RECORD_BYTES - LARGEST_ENTRY_BYTES;
    }

    void putPosition(Lane lane, long at, int flags) {
        int flagsAt = beginEntry();
        bytes[flagsAt] = (byte) (flags | locate(lane, at));
    }

    void putSlots(Lane lane, long base, long slots) {
        putPosition(lane, base, SLOTS);
        put(slots);
    }

    void putState(Page page, int slot) {
        putPosition(page.lane(), page.base + slot, 0);
        put(EntryState.deliveryCount(page.state(slot)));
        put(EntryState.death(page.state(slot)));
    }

    void putEntry(Page page, int slot, long location, boolean redelivered) {
        int flagsAt = beginEntry();
        Lane lane = page.lane();
        int flags = locate(lane, page.base + slot)
                | (Location.isCopy(location) ? COPY : 0)
                | (redelivered ? REDELIVERED : 0);
        if (Location.number(location) != number + 1) {
            flags |= NUMBER;
            put(Location.number(location) - number);
        }
        number = Location.number(location);
        if (lane.contents.countsBytes()) {
            flags |= BODY_BYTES;
            put(page.bodyBytes(slot));
        }
        if (page.deadline(slot) != Arrival.FOR_EVER) {
            flags |= DEADLINE;
            long byWallClock = lane.contents.storage.clock.toWall(page.deadline(slot));
            put(byWallClock - deadline);
            deadline = byWallClock;
        }
        bytes[flagsAt] = (byte) flags;
    }

    /** Appends the record, starts another, and returns the ticket. */
    long appendTo(RecordLog log, long afterSequence) {
        long ticket = log.append(kind, afterSequence, bytes, 0, length);
        clear();
        return ticket;
    }

    /** Returns the size of the record as a part of a larger one. */
    int partBytes() {
        return isEmpty() ? 0 : Integer.BYTES + length;
    }

    /** Copies the record into a larger one, starts another, and returns where the part ends. */
    int putPart(Slice whole, int at) {
        int end = at + partBytes();
        if (!isEmpty()) {
            whole.putInt(at, length).putBytes(at + Integer.BYTES, bytes, 0, length);
            clear();
        }
        return end;
    }

    private void clear() {
        length = Payloads.HEADER_BYTES;
        queueId = 0;
        position = 0;
        number = 0;
        deadline = 0;
    }

    /** Returns the index of the entry's flags. Only a move to thousands of queues outgrows the record. */
    private int beginEntry() {
        if (length > bytes.length - LARGEST_ENTRY_BYTES) {
            bytes = Arrays.copyOf(bytes, 2 * bytes.length);
        }
        return length++;
    }

    private int locate(Lane lane, long at) {
        int flags = 0;
        if (lane.contents.id != queueId || lane.priority != priority) {
            flags |= LANE;
            queueId = lane.contents.id;
            priority = lane.priority;
            put(queueId);
            put(priority);
        }
        if (at != position + 1) {
            flags |= POSITION;
            put(at - position);
        }
        position = at;
        return flags;
    }

    private void put(long value) {
        long rest = (value << 1) ^ (value >> 63);
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[length++] = (byte) (rest | 0x80);
        }
        bytes[length++] = (byte) rest;
    }
}
