package io.turnout.broker.internal.store;

/** Finds what queues still need of the journal. Its answers hold once the walk is over. */
public final class Needs extends Walk {
    private final long countBelowSequence;
    private long firstSequence;
    private long firstTicket;
    private long entries;
    private long oldEntries;

    /**
     * Starts to look. Events from {@code unreadSequence} on have yet to reach the queues, and copies from
     * {@code unwrittenTicket} on may be made meanwhile, so both count as needed.
     */
    public Needs(Iterable<Contents> queues, long unreadSequence, long unwrittenTicket, long countBelowSequence) {
        super(queues);
        firstSequence = unreadSequence;
        firstTicket = unwrittenTicket;
        this.countBelowSequence = countBelowSequence;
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

    /** Returns how many entries were looked at. */
    public long entries() {
        return entries;
    }

    /** Returns how many entries need an event below the sequence that was given. */
    public long oldEntries() {
        return oldEntries;
    }

    @Override
    boolean visit(Page page, int slot) {
        entries++;
        if (isNeeded(page, slot)) {
            note(page, slot);
        }
        return true;
    }

    private void note(Page page, int slot) {
        long location = page.lane().contents.storage.inJournal(page.locations[slot]);
        long number = Location.number(location);
        if (Location.isCopy(location)) {
            firstTicket = Math.min(firstTicket, number);
        } else {
            firstSequence = Math.min(firstSequence, number);
            oldEntries += number < countBelowSequence ? 1 : 0;
        }
    }
}
