package io.turnout.broker.internal.store;

import io.turnout.engine.Slice;
import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;

/** One pass that copies old queued messages to the end of the journal, a little at a time, so that old files can go. */
public final class CopyForward extends Walk {
    private static final int BYTES_PER_STEP = 1 << 20;

    private final Storage storage;
    private final RecordLog records;
    private final long belowSequence;
    private final long belowTicket;
    private final Scratch scratch = new Scratch();
    private long written;

    public CopyForward(
            Storage storage, RecordLog records, Iterable<Contents> queues, long belowSequence, long belowTicket) {
        super(queues);
        this.storage = storage;
        this.records = records;
        this.belowSequence = belowSequence;
        this.belowTicket = belowTicket;
    }

    /** Returns how many bytes have been written since the last call. */
    public long takeWritten() {
        long bytes = written;
        written = 0;
        return bytes;
    }

    @Override
    boolean visit(Page page, int slot) {
        written += copyIfOld(page, slot);
        return written < BYTES_PER_STEP;
    }

    private int copyIfOld(Page page, int slot) {
        if (!Needs.isNeeded(page, slot)) {
            return 0;
        }
        long old = storage.inJournal(page.locations[slot]);
        if (Location.number(old) >= (Location.isCopy(old) ? belowTicket : belowSequence)) {
            return 0;
        }
        Message message = storage.load(page.locations[slot]);
        if (message == null || message == Message.LOST) {
            return 0;
        }
        Slice payload = scratch.take(Payloads.HEADER_BYTES + message.flatBytes());
        Payloads.putHeader(payload.array(), Payloads.MESSAGE);
        message.flatten(payload, Payloads.HEADER_BYTES);
        long ticket = records.append(RecordKind.MESSAGE, RecordLog.NONE, payload.array(), 0, payload.length());

        Contents contents = page.lane().contents;
        contents.unstore(page, slot);
        page.locations[slot] = Location.copy(ticket);
        if (contents.isDurable(page, slot)) {
            storage.log().enqueued(page, slot, page.locations[slot]);
        }
        return payload.length();
    }
}
