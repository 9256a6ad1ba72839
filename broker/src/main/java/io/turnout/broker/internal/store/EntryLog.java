package io.turnout.broker.internal.store;

import io.turnout.engine.Slice;
import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;

/** Tells the journal which entries durable queues gain and lose, many to a record. */
public final class EntryLog {
    final EntryWriter snapshots = new EntryWriter(RecordKind.CHECKPOINT, Payloads.ENTRIES);
    final EntryWriter snapshotStates = new EntryWriter(RecordKind.CHECKPOINT, Payloads.STATES);

    private final RecordLog records;
    private final Scratch scratch = new Scratch();
    private final EntryWriter enqueues = new EntryWriter(RecordKind.ENQUEUE, Payloads.ENTRIES);
    private final EntryWriter states = new EntryWriter(RecordKind.ACK, Payloads.STATES);
    private final EntryWriter removals = new EntryWriter(RecordKind.ACK, Payloads.REMOVALS);
    private long lastSequence = RecordLog.NONE;
    private long lastTicket = RecordLog.NONE;

    EntryLog(RecordLog records) {
        this.records = records;
    }

    /** Appends what has been gathered, and returns the ticket of the last record about entries. */
    public long flush() {
        // In this order, since an entry may be in all three.
        if (!enqueues.isEmpty()) {
            lastTicket = enqueues.appendTo(records, lastSequence);
        }
        if (!states.isEmpty()) {
            lastTicket = states.appendTo(records, RecordLog.NONE);
        }
        if (!removals.isEmpty()) {
            lastTicket = removals.appendTo(records, RecordLog.NONE);
        }
        return lastTicket;
    }

    /** Appends a record that changes nothing, so that a clean stop is not the last one, and returns its ticket. */
    long markRunning() {
        flush();
        lastTicket = removals.appendTo(records, RecordLog.NONE);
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

    void changed(Page page, int slot) {
        states.putState(page, slot);
        if (states.isFull()) {
            flush();
        }
    }

    /** Appends a message as a record of its own, and returns its location. */
    long copied(Message message) {
        Slice payload = scratch.take(Payloads.HEADER_BYTES + message.flatBytes());
        Payloads.putHeader(payload.array(), Payloads.MESSAGE);
        message.flatten(payload, Payloads.HEADER_BYTES);
        return Location.copy(records.append(RecordKind.MESSAGE, RecordLog.NONE, payload.array(), 0, payload.length()));
    }

    void removed(Page page, int slot) {
        removals.putPosition(page.lane(), page.base + slot, 0);
        if (removals.isFull()) {
            flush();
        }
    }

    void removedAll(Lane lane, long base, long slots) {
        removals.putSlots(lane, base, slots);
        if (removals.isFull()) {
            flush();
        }
    }
}
