package io.turnout.journal.internal.format;

import static io.turnout.journal.internal.format.Bytes.getInt;
import static io.turnout.journal.internal.format.Bytes.getLong;
import static io.turnout.journal.internal.format.Bytes.putInt;
import static io.turnout.journal.internal.format.Bytes.putLong;

/**
 * Describes a stretch of the journal: a batch, the batches of an index entry, or a file. Each span starts after the
 * sequence and ticket with which the one before it ends, so a missing one shows, though sequences may have gaps.
 */
public final class Span {
    public static final int BYTES = 64;

    /** Where the encoding has the number of events. */
    static final int EVENTS = 56;

    public long afterSequence = -1;
    public long lastSequence = -1;
    public long afterTicket;
    public long lastTicket;
    public long minTimeNanos = Long.MAX_VALUE;
    public long maxTimeNanos = Long.MIN_VALUE;
    public long writtenMillis;
    public int events;
    public int records;
    /** Where it ends in its file, or 0 while it covers no batch. Not part of the encoding. */
    public int end;

    /** Becomes the empty span that follows this sequence and ticket. */
    public Span startAfter(long sequence, long ticket) {
        afterSequence = sequence;
        lastSequence = sequence;
        afterTicket = ticket;
        lastTicket = ticket;
        minTimeNanos = Long.MAX_VALUE;
        maxTimeNanos = Long.MIN_VALUE;
        writtenMillis = 0;
        events = 0;
        records = 0;
        end = 0;
        return this;
    }

    /** Grows to cover the span that comes next. */
    public void extend(Span next) {
        if (end == 0) {
            startAfter(next.afterSequence, next.afterTicket);
        }
        lastSequence = next.lastSequence;
        lastTicket = next.lastTicket;
        minTimeNanos = Math.min(minTimeNanos, next.minTimeNanos);
        maxTimeNanos = Math.max(maxTimeNanos, next.maxTimeNanos);
        writtenMillis = Math.max(writtenMillis, next.writtenMillis);
        events += next.events;
        records += next.records;
        end = next.end;
    }

    public boolean follows(long sequence, long ticket) {
        return afterSequence == sequence && afterTicket == ticket;
    }

    public boolean isEmpty() {
        return events == 0 && records == 0;
    }

    public void encode(byte[] bytes, int at) {
        putLong(bytes, at, afterSequence);
        putLong(bytes, at + 8, lastSequence);
        putLong(bytes, at + 16, afterTicket);
        putLong(bytes, at + 24, lastTicket);
        putLong(bytes, at + 32, minTimeNanos);
        putLong(bytes, at + 40, maxTimeNanos);
        putLong(bytes, at + 48, writtenMillis);
        putInt(bytes, at + EVENTS, events);
        putInt(bytes, at + 60, records);
    }

    public void decode(byte[] bytes, int at) {
        afterSequence = getLong(bytes, at);
        lastSequence = getLong(bytes, at + 8);
        afterTicket = getLong(bytes, at + 16);
        lastTicket = getLong(bytes, at + 24);
        minTimeNanos = getLong(bytes, at + 32);
        maxTimeNanos = getLong(bytes, at + 40);
        writtenMillis = getLong(bytes, at + 48);
        events = getInt(bytes, at + EVENTS);
        records = getInt(bytes, at + 60);
    }
}
