package io.turnout.journal.internal.read;

import io.turnout.journal.JournalDamagedException;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.FileErrors;
import io.turnout.journal.internal.store.Gaps;
import io.turnout.journal.internal.store.Mark;
import io.turnout.journal.internal.store.Segment;
import io.turnout.journal.internal.store.State;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The end of a journal that another process may be writing, found by looking. */
public final class PolledTail implements Tail {
    private static final long POLL_MILLIS = 5;
    /** How far what a writer has stored may lag behind its engine, at the default interval of syncs. */
    private static final long LAG_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Catalog catalog;
    private volatile boolean closed;

    public PolledTail(Catalog catalog) {
        this.catalog = catalog;
    }

    @Override
    public long end() {
        State state = readState();
        if (state != null) {
            Mark synced = state.synced();
            catalog.know(synced.lastSequence, synced.lastTicket);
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
    public long lastSequence(long expected) {
        if (expected <= written()) {
            return written();
        }
        for (long start = System.nanoTime(); ; LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS))) {
            State state = readState();
            long last = Math.max(end(), state == null ? -1 : state.firstUnsynced - 1);
            if (state == null || last >= expected) {
                return last;
            }
            if (state.closedCleanly) {
                return expected == state.nextSequence - 1 ? expected : last; // where the next writer goes on
            }
            if (expected >= state.nextSequence || System.nanoTime() - start > LAG_NANOS) {
                return last;
            }
        }
    }

    @Override
    public Gaps gaps() {
        State state = readState();
        return state == null ? new Gaps(Long.MAX_VALUE, List.of()) : state.gaps();
    }

    @Override
    public boolean hasCursorAt(long sequence) {
        return StoredTables.read(catalog).cursors().containsValue(sequence);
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

    private @Nullable State readState() {
        try {
            return State.read(catalog.directory());
        } catch (JournalDamagedException e) {
            return null; // the batches can be read without it; verification reports it, and a writer refuses it
        } catch (IOException e) {
            throw FileErrors.failure("read the journal in", catalog.directory(), e);
        }
    }
}
