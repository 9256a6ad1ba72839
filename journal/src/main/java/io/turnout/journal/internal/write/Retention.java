package io.turnout.journal.internal.write;

import io.turnout.journal.JournalException;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.Segment;
import io.turnout.journal.internal.store.State;
import io.turnout.journal.internal.store.TimeRanges;
import io.turnout.journal.spi.RecordLog;
import java.io.IOException;
import java.lang.System.Logger.Level;

/** Deletes the oldest files that are over the limits and that nobody needs, on the keeper's thread. */
final class Retention {
    private static final long CURSOR_PATIENCE_MILLIS = 60_000;

    private final Options options;
    private final Catalog catalog;
    private final State state;
    private final Holds holds;
    private final Watermarks marks;
    private final Cursors cursors;
    private volatile long seenId;
    private boolean warned;
    private long keptSequence = -1;
    private long warnAtMillis;

    Retention(Options options, Shared shared, Cursors cursors) {
        this.options = options;
        this.cursors = cursors;
        catalog = shared.catalog();
        state = shared.state();
        holds = shared.holds();
        marks = shared.marks();
    }

    /** Tells whether the limits have been applied since this segment was finished. Safe for any thread. */
    boolean hasSeen(long segmentId) {
        return seenId >= segmentId;
    }

    /** Applies the limits to the segments up to this id, which are finished and on disk. */
    void apply(long finishedId) throws IOException {
        if (options.retainBytes() != Long.MAX_VALUE || options.retainMillis() != Long.MAX_VALUE) {
            try {
                deleteWhatIsOver(finishedId);
            } catch (JournalException e) {
                if (!e.isTemporary()) {
                    throw e;
                }
                warn("cannot apply the journal's limits, and will keep trying", e);
            }
        }
        seenId = finishedId;
    }

    private void deleteWhatIsOver(long finishedId) throws IOException {
        // The file being written, and one finished since this pass, must fit too.
        long excess = catalog.bytesBefore(finishedId + 1) - (options.retainBytes() - 2L * options.fileBytes());
        long expiry = options.clock().millis() - options.retainMillis();
        boolean blocked = false;
        long heldSequence = RecordLog.NONE;
        long heldTicket = RecordLog.NONE;
        long checkpointAfter = RecordLog.NONE;
        for (Segment segment : catalog.segments()) {
            if (segment.id() > finishedId) {
                break;
            }
            Span span = segment.finalSummary();
            boolean over =
                    excess > 0 || span.writtenMillis <= expiry || segment.millisFinished() >= options.retainMillis();
            // Asked for a file early, the checkpoint is there in time.
            if (holdsRecords(span, state.checkpointTicket) && (over || excess + options.fileBytes() > 0)) {
                checkpointAfter = span.lastTicket;
            }
            if (!over) {
                break;
            }
            heldSequence = holdsEvents(span, state.holdSequence) ? span.lastSequence + 1 : heldSequence;
            heldTicket = holdsRecords(span, state.holdTicket) ? span.lastTicket + 1 : heldTicket;
            blocked = blocked || !deleteUnlessNeeded(segment, span);
            excess -= span.end;
        }
        tellBroker(heldSequence, heldTicket, checkpointAfter);
    }

    private boolean deleteUnlessNeeded(Segment segment, Span span) throws IOException {
        if (isNeeded(span)) {
            return false;
        }
        TimeRanges times = EventTimes.add(
                state.deleted.times(), segment, span, options.clock().millis());
        synchronized (cursors) { // no cursor may be created on what is about to go
            if (isNeeded(span)) {
                return false;
            }
            state.deleted = state.deleted.and(segment, span, times);
            state.sync();
            catalog.deleted(state.deleted);
            catalog.remove(segment);
        }
        try {
            segment.delete();
            Segment next = catalog.after(segment.id());
            if (next != null && Segment.runOf(next.id()) != Segment.runOf(segment.id())) {
                catalog.deleteEmptyRuns(Segment.runOf(next.id()));
            }
            return true;
        } catch (IOException e) {
            warn("cannot delete " + segment.path(), e);
            if (segment.path().toFile().exists()) {
                catalog.add(segment); // deleting later files would leave a hole after it
            }
            return false;
        }
    }

    private boolean isNeeded(Span span) {
        return isKeptForACursor(span)
                || holdsEvents(span, state.holdSequence)
                || holdsRecords(span, Math.min(state.holdTicket, state.checkpointTicket));
    }

    private void warn(String what, Exception cause) {
        Log.LOG.log(warned ? Level.DEBUG : Level.WARNING, what + ": " + cause);
        warned = true;
    }

    /** Names a cursor that is stuck for long, as a forgotten one would otherwise fill the disk without a word. */
    private boolean isKeptForACursor(Span span) {
        String name = span.events == 0 ? null : cursors.needing(span.lastSequence);
        long now = options.clock().millis();
        if (name == null || span.lastSequence != keptSequence) {
            keptSequence = span.lastSequence;
            warnAtMillis = now + CURSOR_PATIENCE_MILLIS;
        } else if (now >= warnAtMillis) {
            warnAtMillis = Long.MAX_VALUE;
            Log.LOG.log(
                    Level.WARNING,
                    "the journal in " + catalog.directory() + " is over its limits, since cursor '" + name
                            + "' has yet to reach sequence " + span.lastSequence);
        }
        return name != null;
    }

    private void tellBroker(long heldSequence, long heldTicket, long checkpointAfter) {
        if (heldSequence != holds.reclaimableBelowSequence
                || heldTicket != holds.reclaimableBelowTicket
                || checkpointAfter != holds.checkpointWantedAfter) {
            holds.reclaimableBelowSequence = heldSequence;
            holds.reclaimableBelowTicket = heldTicket;
            holds.checkpointWantedAfter = checkpointAfter;
            marks.announce();
        }
    }

    private static boolean holdsEvents(Span span, long fromSequence) {
        return span.events > 0 && span.lastSequence >= fromSequence;
    }

    private static boolean holdsRecords(Span span, long fromTicket) {
        return span.records > 0 && span.lastTicket >= fromTicket;
    }
}
