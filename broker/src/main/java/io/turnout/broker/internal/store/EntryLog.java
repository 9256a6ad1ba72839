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
    private boolean isMoving;
    private boolean hasMoves;

    EntryLog(RecordLog records) {
        this.records = records;
    }

    /** Appends what has been gathered, and returns the ticket of the last record about entries. */
    public long flush() {
        if (hasMoves && !enqueues.isEmpty()) {
            appendAsOne();
        }
        hasMoves = false;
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
            lastSequence = Math.max(lastSequence, Location.number(location)); // a dead letter overtakes the ring
        }
        flushIfFull(enqueues);
    }

    void changed(Page page, int slot) {
        states.putState(page, slot);
        flushIfFull(states);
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
        flushIfFull(removals);
    }

    void removedAll(Lane lane, long base, long slots) {
        removals.putSlots(lane, base, slots);
        flushIfFull(removals);
    }

    /** Has all changes until {@link #endMove} go into one record, so that a crash keeps all of them or none. */
    void beginMove() {
        isMoving = true;
        hasMoves = true;
    }

    void endMove() {
        isMoving = false;
        flushIfFull(enqueues);
        flushIfFull(states);
        flushIfFull(removals);
    }

    private void flushIfFull(EntryWriter writer) {
        if (writer.isFull() && !isMoving) {
            flush();
        }
    }

    private void appendAsOne() {
        Slice payload =
                scratch.take(Payloads.HEADER_BYTES + enqueues.partBytes() + states.partBytes() + removals.partBytes());
        Payloads.putHeader(payload.array(), Payloads.MOVES);
        removals.putPart(payload, states.putPart(payload, enqueues.putPart(payload, Payloads.HEADER_BYTES)));
        lastTicket = records.append(RecordKind.ENQUEUE, lastSequence, payload.array(), 0, payload.length());
    }
}
