package io.turnout.journal.internal.format;

/** What a reader wants, by which it passes over whole files, index entries and batches. Limits are inclusive. */
public final class Selection {
    private static final long NO_RECORDS = Long.MAX_VALUE;

    public long fromSequence;
    public long toSequence = Long.MAX_VALUE;
    public long fromTimeNanos = Long.MIN_VALUE;
    public long toTimeNanos = Long.MAX_VALUE;
    public long fromTicket = NO_RECORDS;
    /** Whether to start with whatever is kept, rather than be told that what is wanted has been deleted. */
    public boolean fromOldest = true;

    private boolean everyBatch;

    /** Returns a selection of the records from this ticket on, and no event. */
    public static Selection records(long fromTicket) {
        Selection selection = new Selection();
        selection.fromSequence = Long.MAX_VALUE;
        selection.fromTicket = fromTicket;
        return selection;
    }

    /** Returns a selection that passes over nothing, not even an empty batch. */
    public static Selection everyBatch() {
        Selection selection = new Selection();
        selection.everyBatch = true;
        return selection;
    }

    public boolean wants(Span span) {
        return everyBatch || wantsEvents(span) || (span.records > 0 && span.lastTicket >= fromTicket);
    }

    private boolean wantsEvents(Span span) {
        return span.events > 0
                && span.lastSequence >= fromSequence
                && span.afterSequence < toSequence
                && span.maxTimeNanos >= fromTimeNanos
                && span.minTimeNanos <= toTimeNanos;
    }

    boolean wantsAllOf(Span span) {
        return wants(span.afterSequence + 1, span.minTimeNanos) && wants(span.lastSequence, span.maxTimeNanos);
    }

    boolean wants(long sequence, long timeNanos) {
        return sequence >= fromSequence
                && sequence <= toSequence
                && timeNanos >= fromTimeNanos
                && timeNanos <= toTimeNanos;
    }
}
