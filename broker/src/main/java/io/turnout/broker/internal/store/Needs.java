package io.turnout.broker.internal.store;

import io.turnout.journal.spi.HeldFiles;
import java.util.List;

/** Finds what queues still need of the journal. Its answers hold once the walk is over. */
public final class Needs extends Walk {
    final CopyCosts costs;
    private long firstSequence;
    private long firstTicket;
    private long entries;

    /**
     * Starts to look. Events from {@code unreadSequence} on have yet to reach the queues, and copies from
     * {@code unwrittenTicket} on may be made meanwhile, so both count as needed.
     */
    public Needs(
            Storage storage,
            Iterable<Contents> queues,
            long unreadSequence,
            long unwrittenTicket,
            List<HeldFiles> held) {
        super(storage, queues);
        firstSequence = unreadSequence;
        firstTicket = unwrittenTicket;
        costs = new CopyCosts(held);
    }

    /** Tells whether an entry's message is read from the journal now, or will be after a restart. */
    static boolean isNeeded(Page page, int slot) {
        return !Location.isResident(page.locations[slot]) || (page.durable & Page.bitOf(slot)) != 0;
    }

    /** Returns the lowest sequence needed, or {@link Long#MAX_VALUE}. */
    public long firstSequence() {
        return firstSequence;
    }

    /** Returns the lowest ticket of a copy that is needed, or {@link Long#MAX_VALUE}. */
    public long firstTicket() {
        return firstTicket;
    }

    /** Returns how much work the walk was, counted in entries. */
    public long entries() {
        return entries;
    }

    @Override
    long visit(Page page, long slots) {
        entries += Long.bitCount(slots);
        for (long rest = slots; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            if (isNeeded(page, slot)) {
                note(page, slot);
            }
        }
        return 0;
    }

    @Override
    void endLane(Lane lane, long end) {
        entries += ENTRIES_PER_LANE;
    }

    private void note(Page page, int slot) {
        long location = storage.inJournal(page.locations[slot]);
        long number = Location.number(location);
        if (Location.isCopy(location)) {
            firstTicket = Math.min(firstTicket, number);
        } else {
            firstSequence = Math.min(firstSequence, number);
        }
        costs.add(location, Location.blockCount(page.locations[slot]));
    }
}
