package io.turnout.broker.internal.store;

import io.turnout.engine.Slice;
import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** One pass that copies old queued messages to the end of the journal, a little at a time, so that old files can go. */
public final class CopyForward {
    private static final int ENTRIES_PER_STEP = 4096;
    private static final int BYTES_PER_STEP = 1 << 20;

    private final Storage storage;
    private final RecordLog records;
    private final long belowSequence;
    private final long belowTicket;
    private final ArrayDeque<Lane> lanes = new ArrayDeque<>();
    private final Scratch scratch = new Scratch();
    private @Nullable Cursor cursor;

    public CopyForward(
            Storage storage, RecordLog records, Iterable<Contents> queues, long belowSequence, long belowTicket) {
        this.storage = storage;
        this.records = records;
        this.belowSequence = belowSequence;
        this.belowTicket = belowTicket;
        for (Contents contents : queues) {
            for (Lane lane : contents.lanes) {
                if (lane.first != null) {
                    lanes.add(lane);
                }
            }
        }
    }

    public boolean isDone() {
        return lanes.isEmpty();
    }

    /** Does a bounded amount of work, and returns how many bytes it wrote. */
    public long step() {
        long written = 0;
        for (int i = 0; i < ENTRIES_PER_STEP && written < BYTES_PER_STEP && !isDone(); i++) {
            if (cursor == null) {
                cursor = new Cursor(lanes.element(), 0, false);
            }
            long place = cursor.peek();
            if (place == Contents.NONE) {
                closeCursor();
                lanes.remove();
            } else {
                cursor.advance();
                written += copyIfOld(storage.pages.at(place), Page.slotOf(place));
            }
        }
        return written;
    }

    public void abandon() {
        closeCursor();
        lanes.clear();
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

    private void closeCursor() {
        if (cursor != null) {
            cursor.close();
            cursor = null;
        }
    }
}
