package io.turnout.broker.internal.store;

import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;

/** Tells the journal which entries durable queues gain and lose, many to a record. */
public final class EntryLog {
    final EntryWriter snapshots = new EntryWriter(RecordKind.CHECKPOINT, Payloads.ENTRIES);

    private final RecordLog records;
    private final EntryWriter enqueues = new EntryWriter(RecordKind.ENQUEUE, Payloads.ENTRIES);
    private final EntryWriter removals = new EntryWriter(RecordKind.ACK, Payloads.REMOVALS);
    private long lastSequence = RecordLog.NONE;
    private long lastTicket = RecordLog.NONE;

    EntryLog(RecordLog records) {
        this.records = records;
    }

    /** Appends what has been gathered, and returns the ticket of the last record of entries or removals. */
    public long flush() {
        // In this order, since an entry may be in both.
        if (!enqueues.isEmpty()) {
            lastTicket = enqueues.appendTo(records, lastSequence);
        }
        if (!removals.isEmpty()) {
            lastTicket = removals.appendTo(records, RecordLog.NONE);
        }
        return lastTicket;
    }

    void enqueued(Page page, int slot, long location) {
        enqueues.putEntry(page, slot, location, false);
        if (!Location.isCopy(location)) {
            lastSequence = Location.number(location);
        }
        if (enqueues.isFull()) {
            flush();
        }
    }

    void removed(Page page, int slot) {
        removals.putPosition(page.lane(), page.base + slot, 0);
        if (removals.isFull()) {
            flush();
        }
    }

    void removedAll(Page page, long slots) {
        removals.putSlots(page, slots);
        if (removals.isFull()) {
            flush();
        }
    }
}
