package io.turnout.broker.internal.store;

import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;

/** Tells the journal which entries durable queues gain and lose, many to a record. */
public final class EntryLog {
    private final RecordLog records;
    private final EntryWriter enqueues = new EntryWriter(RecordKind.ENQUEUE, Payloads.ENTRIES);
    private final EntryWriter removals = new EntryWriter(RecordKind.ACK, Payloads.REMOVALS);
    private final EntryWriter snapshot = new EntryWriter(RecordKind.CHECKPOINT, Payloads.ENTRIES);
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

    /** Writes the durable entries of these queues, as parts of a checkpoint. */
    public void snapshot(Iterable<Contents> queues) {
        for (Contents contents : queues) {
            Entries.forEach(contents, this::snapshotEntry);
            for (Lane lane : contents.lanes) {
                snapshot.putPosition(lane, lane.nextPosition, EntryWriter.END_OF_LANE);
                appendSnapshotIfFull();
            }
        }
        if (!snapshot.isEmpty()) {
            snapshot.appendTo(records, RecordLog.NONE);
        }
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

    private void snapshotEntry(Page page, int slot) {
        long bit = Page.bitOf(slot);
        if ((page.durable & bit) != 0) {
            long location = page.lane().contents.storage.inJournal(page.locations[slot]);
            snapshot.putEntry(page, slot, location, ((page.redelivered | ~page.ready) & bit) != 0);
            appendSnapshotIfFull();
        }
    }

    private void appendSnapshotIfFull() {
        if (snapshot.isFull()) {
            snapshot.appendTo(records, RecordLog.NONE);
        }
    }
}
