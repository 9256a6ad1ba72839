package io.turnout.broker.internal.store;

import io.turnout.journal.spi.RecordLog;

/**
 * Writes queues' durable entries as the parts of a checkpoint. What changes meanwhile is in the ordinary records too,
 * which recovery applies on top, so it does not matter whether an entry is seen before or after a change. Each part is true
 * at its place in the log, so a replica applies it as it comes.
 */
public final class Snapshot extends Walk {
    private final RecordLog records;
    private final EntryLog changes;
    private final EntryWriter writer;
    private final EntryWriter states;

    public Snapshot(Storage storage, RecordLog records, Iterable<Contents> queues) {
        super(storage, queues);
        this.records = records;
        changes = storage.log();
        writer = storage.log().snapshots;
        states = storage.log().snapshotStates;
    }

    @Override
    public boolean step() {
        changes.flush();
        boolean over = super.step();
        flush();
        return over;
    }

    private void flush() {
        if (!writer.isEmpty()) {
            writer.appendTo(records, RecordLog.NONE);
        }
        if (!states.isEmpty()) { // after the entries that they describe
            states.appendTo(records, RecordLog.NONE);
        }
    }

    @Override
    long visit(Page page, long slots) {
        for (long rest = page.lane().contents.id == 0 ? 0 : slots & page.durable; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            long location = storage.inJournal(page.locations[slot]);
            writer.putEntry(page, slot, location, page.isRedelivered(slot) || (page.ready & Page.bitOf(slot)) == 0);
            if (page.state(slot) != EntryState.FRESH) {
                states.putState(page, slot);
            }
            flushIfFull();
        }
        return 0;
    }

    @Override
    void endLane(Lane lane, long end) {
        if (lane.contents.id != 0) {
            writer.putPosition(lane, end, EntryWriter.END_OF_LANE);
            flushIfFull();
        }
    }

    private void flushIfFull() {
        if (writer.isFull() || states.isFull()) {
            flush();
        }
    }
}
