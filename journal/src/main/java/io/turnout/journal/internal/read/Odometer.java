package io.turnout.journal.internal.read;

import io.turnout.journal.Progress;
import io.turnout.journal.internal.format.Selection;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.IndexReader;
import io.turnout.journal.internal.store.Segment;

/** Tells how far a replay has come through the bytes that it will read, which the indexes know to about a megabyte. */
final class Odometer {
    private final Progress progress;
    private long totalBytes;
    private long doneBytes;

    Odometer(Progress progress) {
        this.progress = progress;
    }

    void start(Catalog catalog, Selection selection) {
        if (Progress.NONE.equals(progress)) {
            return;
        }
        for (Segment segment : catalog.segments()) {
            Span summary = catalog.summaryOf(segment);
            if (selection.wants(summary)) {
                try (IndexReader index = new IndexReader(segment)) {
                    totalBytes += summary.end - index.bytesUnwanted(selection);
                }
            }
        }
    }

    /** Reports a place within the current batch, on which a paced replay may spend hours. */
    void reach(BatchReader batches, long sequence) {
        Span span = batches.span();
        long behind = Math.min(span.events, span.lastSequence - sequence);
        report(doneBytes + batches.batchBytes() - batches.batchBytes() * behind / span.events);
    }

    void pass(BatchReader batches) {
        doneBytes += batches.batchBytes();
        report(doneBytes);
    }

    void finish() {
        report(Math.max(doneBytes, totalBytes));
    }

    private void report(long bytes) {
        progress.onProgress(bytes, Math.max(bytes, totalBytes));
    }
}
