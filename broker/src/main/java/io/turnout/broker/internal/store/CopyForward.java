package io.turnout.broker.internal.store;

import io.turnout.journal.spi.HeldFiles;

/** One pass that copies old queued messages to the end of the journal, a little at a time, so that old files can go. */
public final class CopyForward extends Walk {
    private static final int BYTES_PER_STEP = 1 << 20;
    /** Each may lie in another batch of the journal. */
    private static final int MESSAGES_PER_STEP = 64;

    private final Storage storage;
    private final HeldFiles files;
    private final long budgetBytes;
    private long writtenBytes;
    private long stepBytes;
    private boolean overBudget;

    public CopyForward(Storage storage, Iterable<Contents> queues, HeldFiles files, long budgetBytes) {
        super(queues);
        this.storage = storage;
        this.files = files;
        this.budgetBytes = budgetBytes;
    }

    public long writtenBytes() {
        return writtenBytes;
    }

    /** Tells whether a message has been left where it is, for want of budget. */
    public boolean isOverBudget() {
        return overBudget;
    }

    @Override
    boolean visit(Page page, int slot) {
        if (!Needs.isNeeded(page, slot) || !CopyCosts.isWithin(files, storage.inJournal(page.locations[slot]))) {
            return true;
        }
        int bytes = copy(page, slot);
        writtenBytes += bytes;
        stepBytes += Math.max(bytes, BYTES_PER_STEP / MESSAGES_PER_STEP);
        if (stepBytes < BYTES_PER_STEP) {
            return !overBudget;
        }
        stepBytes = 0;
        return false;
    }

    private int copy(Page page, int slot) {
        Message message = storage.load(page.locations[slot]);
        if (message == null || message == Message.LOST) {
            return 0;
        }
        if (writtenBytes + message.flatBytes() > budgetBytes) {
            overBudget = true;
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
