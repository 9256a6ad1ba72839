package io.turnout.journal.internal.store;

import io.turnout.journal.internal.format.Span;

/** The place where a batch ends, and the last event and record up to there. */
public final class Mark {
    public long segmentId;
    public int offset;
    public long lastSequence = -1;
    public long lastTicket;

    public Mark set(Mark other) {
        segmentId = other.segmentId;
        offset = other.offset;
        lastSequence = other.lastSequence;
        lastTicket = other.lastTicket;
        return this;
    }

    public void setToEndOf(Segment segment, Span span) {
        segmentId = segment.id();
        offset = span.end;
        lastSequence = span.lastSequence;
        lastTicket = span.lastTicket;
    }
}
