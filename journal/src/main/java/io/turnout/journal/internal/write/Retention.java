package io.turnout.journal.internal.write;

import io.turnout.journal.JournalException;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.Segment;
import io.turnout.journal.internal.store.State;
import io.turnout.journal.internal.store.TimeRanges;
import java.io.IOException;
import java.lang.System.Logger.Level;

/** Deletes the oldest files that are over the limits and that nobody needs, on the keeper's thread. */
final class Retention {
    private static final long CURSOR_PATIENCE_MILLIS = 60_000;

    /** Tables of this size are copied to each new file. Larger ones wait until the copy is this part of what it frees. */
    static final long SMALL_TABLES_BYTES = 16 << 10;

    private static final int COPIED_PART = 8;

    private final Options options;
    private final Catalog catalog;
    private final State state;
    private final Holds holds;
    private final Tables tables;
    private final Disk disk;
    private final ReleaseRequests requests;
    private final Cursors cursors;
    final Limits limits;
    private volatile long seenId;
    private boolean hasGivenWay;
    private boolean warned;
    private long keptSequence = -1;
    private long warnAtMillis;

    Retention(Options options, Shared shared, Cursors cursors) {
        this.options = options;
        this.cursors = cursors;
        catalog = shared.catalog();
        state = shared.state();
        holds = shared.holds();
        tables = shared.tables();
        disk = shared.disk();
        limits = new Limits(options, disk);
        requests = new ReleaseRequests(shared, cursors, limits);
    }

    /** Tells whether the limits have been applied since this segment was finished. Safe for any thread. */
    boolean hasSeen(long segmentId) {
        return seenId >= segmentId;
    }

    /** Applies the limits to the segments up to this id, which are finished and on disk. */
    void apply(long finishedId) throws IOException {
        try {
            if (isCopyOfTablesDue(finishedId)) {
                tables.copyForward();
            }
            if (options.hasLimit()) {
                deleteWhatIsOver(finishedId);
            }
        } catch (JournalException e) {
            if (!e.isTemporary()) {
                throw e;
            }
            warn("cannot apply the journal's limits, and will keep trying", e);
        }
        seenId = finishedId;
    }

    /** Keeps the tables ahead of the files that may go, since a disk that fills at once takes no copy. */
    private boolean isCopyOfTablesDue(long finishedId) {
        long bytes = tables.checkpointBytes();
        long held = 0;
        Segment[] segments = catalog.segments();
        for (int index = segments.length - 1; index >= 0 && disk.hasRoom(bytes); index--) {
            Segment segment = segments[index];
            if (segment.id() <= finishedId) {
                Span span = segment.finalSummary();
                if (!holdsTables(span, tables.checkpointTicket())) {
                    break;
                }
                held += span.end;
                if (bytes <= SMALL_TABLES_BYTES || held > COPIED_PART * bytes || limits.isOverAge(segment, span)) {
                    return true;
                }
            }
        }
        return false;
    }

    private void deleteWhatIsOver(long finishedId) throws IOException {
        long finishedBytes = catalog.bytesBefore(finishedId + 1);
        disk.measure();
        limits.fitToDisk(finishedBytes);
        long overSize = limits.overSize(finishedBytes);
        long excess = Math.max(overSize, limits.overDisk());
        long freed = 0;
        for (Segment segment : catalog.segments()) {
            if (segment.id() > finishedId) {
                break;
            }
            Span span = segment.finalSummary();
            boolean overLimit = freed < overSize || limits.isOverAge(segment, span);
            if (!(overLimit || freed < excess) || !deleteUnlessNeeded(segment, span)) {
                break;
            }
            freed += span.end;
            if (!overLimit) {
                reportGivingWay();
            }
        }
        if (freed > 0) {
            disk.measure();
        }
        requests.update(finishedId, excess - freed);
    }

    private void reportGivingWay() {
        if (!hasGivenWay) {
            hasGivenWay = true;
            Log.LOG.log(
                    Level.WARNING,
                    "the journal in " + catalog.directory()
                            + " keeps less history than its limits allow, since its disk has no room for more");
        }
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
                || holds.keeps(span)
                || holds.keepsForRecovery(span)
                || holdsTables(span, state.tablesCheckpointTicket());
    }

    private static boolean holdsTables(Span file, long checkpointTicket) {
        return checkpointTicket > 0 && file.lastTicket >= checkpointTicket;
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
}
