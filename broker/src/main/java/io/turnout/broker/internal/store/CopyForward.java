package io.turnout.broker.internal.store;

import io.turnout.journal.spi.HeldFiles;

/** One pass that copies old queued messages to the end of the journal, a little at a time, so that old files can go. */
public final class CopyForward extends Walk {
    private static final int BYTES_PER_STEP = 1 << 20;
    private static final int MESSAGES_PER_STEP = 1024;

    private final HeldFiles files;
    private final long budgetBytes;
    private final EntryWindow window;
    private long writtenBytes;
    private long stepBytes;
    private boolean overBudget;

    public CopyForward(Storage storage, Iterable<Contents> queues, HeldFiles files, long budgetBytes) {
        super(storage, queues);
        window = storage.openWindow(this::inTheWay);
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
    public boolean step() {
        stepBytes = 0;
        return super.step();
    }

    @Override
    public void abandon() {
        super.abandon();
        window.close();
    }

    @Override
    long visit(Page page, long slots) {
        long rest = slots & inTheWay(page);
        while (rest != 0 && stepBytes < BYTES_PER_STEP && copy(page, Long.numberOfTrailingZeros(rest))) {
            rest &= rest - 1;
        }
        return rest;
    }

    /** Returns the entries whose messages lie in the files. */
    private long inTheWay(Page page) {
        long slots = 0;
        for (long rest = page.live; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            if (Needs.isNeeded(page, slot) && CopyCosts.isWithin(files, storage.inJournal(page.locations[slot]))) {
                slots |= Page.bitOf(slot);
            }
        }
        return slots;
    }

    /** Tells whether it has done with the entry. */
    private boolean copy(Page page, int slot) {
        Message message = Location.isResident(page.locations[slot])
                ? storage.loadResident(page.locations[slot])
                : window.load(page, slot, storage.loaded);
        if (message == null) {
            await();
            return false;
        }
        if (message == Message.LOST) {
            return true;
        }
        if (writtenBytes + message.flatBytes() > budgetBytes) {
            overBudget = true;
            return false;
        }
        long copy = storage.log().copied(message);
        Contents contents = page.lane().contents;
        contents.unstore(page, slot);
        page.locations[slot] = copy;
        if (contents.isDurable(page, slot)) {
            storage.log().enqueued(page, slot, page.locations[slot]);
        }
        writtenBytes += message.flatBytes();
        stepBytes += Math.max(message.flatBytes(), BYTES_PER_STEP / MESSAGES_PER_STEP);
        return true;
    }
}
