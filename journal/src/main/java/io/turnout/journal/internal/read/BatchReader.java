package io.turnout.journal.internal.read;

import io.turnout.journal.Damage;
import io.turnout.journal.HistoryGoneException;
import io.turnout.journal.JournalDamagedException;
import io.turnout.journal.internal.format.EventDecoder;
import io.turnout.journal.internal.format.RecordDecoder;
import io.turnout.journal.internal.format.Selection;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.Deleted;
import io.turnout.journal.internal.store.FileErrors;
import io.turnout.journal.internal.store.IndexReader;
import io.turnout.journal.internal.store.Segment;
import io.turnout.journal.internal.store.SegmentReader;
import io.turnout.journal.internal.store.SegmentReader.Step;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the batches that a selection wants, across files, for one thread. It never waits. Whatever it passes
 * over, it checks that each span follows the last, so nothing wanted goes missing unnoticed.
 */
final class BatchReader implements AutoCloseable {
    private final Catalog catalog;
    private final Selection selection;
    private final Span gap = new Span();
    private @Nullable SegmentReader file;
    private @Nullable IndexReader index;
    private byte[] records = {};

    /** The last segment that has been read to its end or passed over. */
    private long passedId;

    private boolean inFile;
    private boolean atFileStart;
    private boolean started;
    private boolean afterDamage;
    private long lastSequence = -1;
    private long lastTicket;

    BatchReader(Catalog catalog, Selection selection) {
        this.catalog = catalog;
        this.selection = selection;
    }

    /** Goes back to before the oldest batch. */
    void rewind() {
        passedId = 0;
        inFile = false;
        started = false;
        afterDamage = false;
        lastSequence = -1;
        lastTicket = 0;
    }

    /** Moves to the next wanted batch, or returns false if no more is written. */
    boolean next() {
        while (!started || lastSequence < selection.toSequence) {
            // Read first: what is known by now is certain to be found.
            boolean behind = lastSequence < catalog.knownSequence() || lastTicket < catalog.knownTicket();
            if (!inFile) {
                if (passOrEnterNextFile()) {
                    continue;
                }
                if (behind && !afterDamage) {
                    throw new JournalDamagedException(
                            new Damage(catalog.directory(), 0, lastSequence, "its newest file is missing"));
                }
                return false;
            }
            SegmentReader reader = file();
            Step step = reader.next();
            if (step == Step.END) {
                leaveFile();
            } else if (step == Step.PENDING) {
                if (behind) {
                    throw reader.damage(lastSequence, "the file ends too early");
                }
                if (atFileStart) { // a file that got no batch may be deleted, and made again under the same name
                    reader.close();
                    file = null;
                    inFile = false;
                }
                return false;
            } else if (take(reader)) {
                return true;
            }
        }
        return false;
    }

    /** Describes the current batch. */
    Span span() {
        return file().span();
    }

    long batchBytes() {
        return (long) file().position() - file().start();
    }

    void loadEvents(EventDecoder decoder) {
        decoder.load(file());
    }

    void loadRecords(RecordDecoder decoder) {
        records = file().readRecords(records);
        decoder.wrap(records, file().recordBytes(), span());
    }

    /** Returns the last sequence that has been read or passed over. */
    long lastSequence() {
        return lastSequence;
    }

    long lastTicket() {
        return lastTicket;
    }

    /** Tells whether the last file has been finished, so that only a look at the directory can find more. */
    boolean isBetweenFiles() {
        return !inFile;
    }

    /** Returns how many of the journal's bytes lie before this reader. */
    long bytesPassed() {
        return catalog.bytesBefore(passedId + 1) + (inFile ? file().position() : 0);
    }

    /** Moves past the damage that {@link #next} has thrown, to the next intact batch. */
    void skipDamage() {
        if (inFile && !afterDamage && file().position() > file().start()) {
            file().seek(file().start(), lastSequence); // the batch is intact, and what came before it is missing
        } else if (inFile && !file().findNextBatch()) {
            leaveFile();
        }
        afterDamage = true;
    }

    @Override
    public void close() {
        if (index != null) {
            index.close();
        }
        if (file != null) {
            file.close();
            file = null;
        }
        rewind();
    }

    private boolean take(SegmentReader reader) {
        pass(reader.segment(), reader.start(), reader.span());
        atFileStart = false;
        if (selection.wants(reader.span())) {
            return true;
        }
        Span unwanted = Objects.requireNonNull(index).lastUnwanted(reader.position(), selection);
        if (unwanted != null) {
            reader.seek(unwanted.end, unwanted.lastSequence);
            lastSequence = unwanted.lastSequence;
            lastTicket = unwanted.lastTicket;
        }
        return false;
    }

    private boolean passOrEnterNextFile() {
        Segment segment = catalog.after(passedId);
        if (segment == null || atFileStart) {
            catalog.relist();
            segment = catalog.after(passedId);
        }
        if (segment == null) {
            return false;
        }
        atFileStart = true;
        Span summary = catalog.after(segment.id()) == null ? null : segment.indexedSummary();
        if (summary != null && !selection.wants(summary)) {
            pass(segment, 0, summary);
            passedId = segment.id();
            atFileStart = false;
        } else {
            enter(segment);
        }
        return true;
    }

    private void enter(Segment segment) {
        try {
            if (file == null || !file.segment().equals(segment)) {
                SegmentReader opened = new SegmentReader(segment);
                if (file != null) {
                    file.close();
                }
                file = opened;
                index = index == null ? new IndexReader(segment) : index;
                index.moveTo(segment);
            }
            file.seek(0, lastSequence);
            Objects.requireNonNull(index).reloadOnNextUse();
            inFile = true;
        } catch (NoSuchFileException deleted) {
            catalog.remove(segment);
        } catch (IOException e) {
            throw FileErrors.failure("read", segment.path(), e);
        }
    }

    private void leaveFile() {
        passedId = file().segment().id();
        inFile = false;
        atFileStart = false;
    }

    private void pass(Segment segment, int offset, Span span) {
        if (!span.follows(lastSequence, lastTicket) && !afterDamage) {
            checkGap(segment, offset, span);
        }
        started = true;
        afterDamage = false;
        lastSequence = span.lastSequence;
        lastTicket = span.lastTicket;
    }

    /** Throws if anything wanted may have been between the last span and this one. */
    private void checkGap(Segment segment, int offset, Span next) {
        if (next.afterSequence < lastSequence || next.afterTicket < lastTicket) {
            throw new JournalDamagedException(
                    new Damage(segment.path(), offset, lastSequence, "it repeats what came before it"));
        }
        Deleted deleted = catalog.deleted();
        long sequence = Math.max(lastSequence, Math.min(deleted.lastSequence(), next.afterSequence));
        long ticket = Math.max(lastTicket, Math.min(deleted.lastTicket(), next.afterTicket));

        gap.startAfter(lastSequence, lastTicket);
        boolean timeWanted = deleted.times().overlaps(selection.fromTimeNanos, selection.toTimeNanos);
        if ((started || !selection.fromOldest) && wantsGapUpTo(sequence, ticket, timeWanted)) {
            throw new HistoryGoneException(describeWanted(deleted), next.afterSequence + 1);
        }
        gap.startAfter(sequence, ticket);
        if (wantsGapUpTo(next.afterSequence, next.afterTicket, true)) {
            String cause = "what came before it is missing, up to sequence " + next.afterSequence;
            throw new JournalDamagedException(new Damage(segment.path(), offset, sequence, cause));
        }
    }

    private boolean wantsGapUpTo(long sequence, long ticket, boolean timeWanted) {
        gap.lastSequence = sequence;
        gap.lastTicket = ticket;
        gap.events = sequence == gap.afterSequence ? 0 : 1;
        gap.records = ticket == gap.afterTicket ? 0 : 1;
        gap.minTimeNanos = timeWanted ? Long.MIN_VALUE : Long.MAX_VALUE;
        gap.maxTimeNanos = timeWanted ? Long.MAX_VALUE : Long.MIN_VALUE;
        return !gap.isEmpty() && selection.wants(gap);
    }

    private String describeWanted(Deleted deleted) {
        if (selection.fromSequence == Long.MAX_VALUE) {
            return "record " + Math.max(selection.fromTicket, lastTicket + 1);
        }
        return started || selection.fromTimeNanos == Long.MIN_VALUE
                ? "sequence " + Math.max(selection.fromSequence, lastSequence + 1)
                : "some of the history since "
                        + Instant.EPOCH.plusNanos(deleted.times().firstFrom(selection.fromTimeNanos));
    }

    private SegmentReader file() {
        return Objects.requireNonNull(file);
    }
}
