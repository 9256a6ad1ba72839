package io.turnout.journal.internal.store;

import io.turnout.journal.internal.format.Span;

/**
 * All that retention has deleted, which is always the journal's start. Whatever else is missing is damage.
 *
 * @param minTimeNanos the least of the deleted events' own times
 * @param maxTimeNanos the greatest of them
 * @param lastSegmentId files up to this one count as deleted, even if a power failure has brought some of them back
 */
public record Deleted(long lastSequence, long lastTicket, long minTimeNanos, long maxTimeNanos, long lastSegmentId) {
    static final Deleted NOTHING = new Deleted(-1, 0, Long.MAX_VALUE, Long.MIN_VALUE, 0);

    public Deleted and(Segment segment, Span file) {
        return new Deleted(
                Math.max(lastSequence, file.lastSequence),
                Math.max(lastTicket, file.lastTicket),
                Math.min(minTimeNanos, file.minTimeNanos),
                Math.max(maxTimeNanos, file.maxTimeNanos),
                segment.id());
    }

    /** Returns the same for a copy of the journal, which numbers its files afresh. */
    public Deleted forCopy() {
        return new Deleted(lastSequence, lastTicket, minTimeNanos, maxTimeNanos, 0);
    }
}
