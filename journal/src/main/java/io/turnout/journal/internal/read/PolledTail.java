package io.turnout.journal.internal.read;

import io.turnout.journal.JournalDamagedException;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.Mark;
import io.turnout.journal.internal.store.PrivateFiles;
import io.turnout.journal.internal.store.Segment;
import io.turnout.journal.internal.store.State;
import java.io.IOException;

/** The end of a journal that another process may be writing, found by looking. */
public final class PolledTail implements Tail {
    private static final long POLL_MILLIS = 5;

    private final Catalog catalog;
    private volatile boolean closed;

    public PolledTail(Catalog catalog) {
        this.catalog = catalog;
    }

    @Override
    public long end() {
        try {
            Mark synced = State.read(catalog.directory()).synced();
            catalog.know(synced.lastSequence, synced.lastTicket);
        } catch (JournalDamagedException e) {
            // The batches can be read without it. Verification reports it, and a writer refuses it.
        } catch (IOException e) {
            throw PrivateFiles.failure("read the journal in", catalog.directory(), e);
        }
        catalog.relist();
        Segment[] segments = catalog.segments();
        for (int index = segments.length - 1; index >= 0; index--) {
            Span summary = segments[index].summary();
            if (summary.end > 0) {
                catalog.know(summary.lastSequence, summary.lastTicket);
                break;
            }
        }
        return catalog.knownSequence();
    }

    @Override
    public long written() {
        return catalog.knownSequence();
    }

    @Override
    public boolean awaitAfter(long sequence) throws InterruptedException {
        Thread.sleep(POLL_MILLIS);
        return !closed;
    }

    public void close() {
        closed = true;
    }
}
