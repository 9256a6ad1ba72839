package io.turnout.broker.internal.store;

/** One pass that copies old queued messages to the end of the journal, a little at a time, so that old files can go. */
public final class CopyForward extends Walk {
    private static final int BYTES_PER_STEP = 1 << 20;

    private final Storage storage;

    private final long belowSequence;
    private final long belowTicket;

    private long written;

    public CopyForward(Storage storage, Iterable<Contents> queues, long belowSequence, long belowTicket) {
        super(queues);
        this.storage = storage;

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
        long copy = storage.log().copied(message);

        Contents contents = page.lane().contents;
        contents.unstore(page, slot);
        page.locations[slot] = copy;
        if (contents.isDurable(page, slot)) {
            storage.log().enqueued(page, slot, page.locations[slot]);
        }
        return message.flatBytes();
    }
}
