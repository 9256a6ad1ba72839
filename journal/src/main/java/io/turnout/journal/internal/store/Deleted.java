package io.turnout.journal.internal.store;

import io.turnout.journal.internal.format.Span;

/**
 * All that retention has deleted, which is always the journal's start. Whatever else is missing is damage.
 *
 * @param minTimeNanos the least of the deleted events' own times
 * @param maxTimeNanos the greatest of them
 */
public record Deleted(long lastSequence, long lastTicket, long minTimeNanos, long maxTimeNanos) {
    static final Deleted NOTHING = new Deleted(-1, 0, Long.MAX_VALUE, Long.MIN_VALUE);

    public Deleted and(Span file) {
        return new Deleted(
                Math.max(lastSequence, file.lastSequence),
                Math.max(lastTicket, file.lastTicket),
                Math.min(minTimeNanos, file.minTimeNanos),
                Math.max(maxTimeNanos, file.maxTimeNanos));
    }
}
