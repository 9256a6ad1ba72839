package io.turnout.journal.internal.store;

import io.turnout.journal.internal.format.Span;

/**
 * All that retention has deleted, which is always the journal's start. Whatever else is missing is damage.
 *
 * @param times covers the deleted events' own times
 * @param lastSegmentId files up to this one count as deleted, even if a power failure has brought some of them back
 */
public record Deleted(long lastSequence, long lastTicket, TimeRanges times, long lastSegmentId) {
    static final Deleted NOTHING = new Deleted(-1, 0, new TimeRanges(), 0);

    /** Adds a file, given the times of all that is deleted with it. */
    public Deleted and(Segment segment, Span file, TimeRanges allTimes) {
        return new Deleted(
                Math.max(lastSequence, file.lastSequence),
                Math.max(lastTicket, file.lastTicket),
                allTimes,
                segment.id());
    }

    /** Returns the same for a copy of the journal, which numbers its files afresh. */
    public Deleted forCopy() {
        return new Deleted(lastSequence, lastTicket, times, 0);
    }
}
