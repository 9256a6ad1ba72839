package io.turnout.broker.internal.store;

/** What queues still need of the journal. */
public final class Needs {
    private final long countBelowSequence;
    private long firstSequence = Long.MAX_VALUE;
    private long firstTicket = Long.MAX_VALUE;
    private long entries;
    private long oldEntries;

    private Needs(long countBelowSequence) {
        this.countBelowSequence = countBelowSequence;
    }

    /** Looks at every entry of these queues. */
    public static Needs of(Iterable<Contents> queues, long countBelowSequence) {
        Needs needs = new Needs(countBelowSequence);
        Entries.Visitor note = needs::note;
        for (Contents contents : queues) {
            Entries.forEach(contents, note);
        }
        return needs;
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

    private void note(Page page, int slot) {
        entries++;
        if (!isNeeded(page, slot)) {
            return;
        }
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
