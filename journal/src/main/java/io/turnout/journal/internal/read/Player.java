package io.turnout.journal.internal.read;

import io.turnout.engine.EventHandler;
import io.turnout.engine.spi.EventView;
import io.turnout.journal.JournalException;
import io.turnout.journal.NamedCursor;
import io.turnout.journal.Progress;
import io.turnout.journal.internal.format.EventDecoder;
import io.turnout.journal.internal.format.Selection;
import io.turnout.journal.internal.store.Catalog;
import java.nio.channels.ClosedByInterruptException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One run of a replay. Following is just reading on, so there is no seam at which to lose or repeat an event. */
final class Player {
    private static final long LONGEST_PAUSE_NANOS = 50_000_000;

    private final Catalog catalog;
    private final Tail tail;
    private final EventHandler handler;
    private final Selection selection;
    private final EventDecoder decoder;
    private final @Nullable NamedCursor cursor;
    private final Progress progress;
    private final double speed;
    private final boolean follow;
    /** Whether the cursor may pass events that the handler never saw. Those that a limit left out may be wanted yet. */
    private final boolean cursorPassesBatches;

    private final EventView first = new EventView();
    private final EventView second = new EventView();
    private volatile boolean stopped;
    private long handled;
    private long startNanos;
    private long firstTimeNanos;

    Player(Catalog catalog, Tail tail, ReplayPlan plan, EventHandler handler) {
        this.catalog = catalog;
        this.tail = tail;
        this.handler = handler;
        selection = plan.selection();
        decoder = new EventDecoder(selection, plan.patternSet());
        cursor = plan.cursor;
        progress = plan.progress;
        speed = plan.speed;
        follow = plan.follow;
        cursorPassesBatches = selection.toTimeNanos == Long.MAX_VALUE;
    }

    long play() {
        try (BatchReader batches = new BatchReader(catalog, selection)) {
            long end = tail.end();
            selection.toSequence = follow ? selection.toSequence : Math.min(selection.toSequence, end);
            long totalBytes = Progress.NONE.equals(progress) ? 0 : catalog.bytesBefore(Long.MAX_VALUE);
            long written;
            do {
                written = tail.written();
                while (isRunning() && batches.next()) {
                    batches.loadEvents(decoder);
                    playBatch();
                    passBatch(batches, totalBytes);
                }
            } while (follow
                    && isRunning()
                    && Math.max(written, batches.lastSequence()) < selection.toSequence
                    && tail.awaitAfter(written));
            if (isRunning() && !follow) {
                progress.onProgress(totalBytes, totalBytes);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (JournalException e) {
            if (!(e.getCause() instanceof ClosedByInterruptException)) {
                throw e;
            }
        }
        return handled;
    }

    void stop() {
        stopped = true;
    }

    /** Tells whether this comes to an end by itself, without delay, once the journal is closed. */
    boolean isFlatOut() {
        return speed == Double.POSITIVE_INFINITY;
    }

    private boolean isRunning() {
        return !stopped && !Thread.currentThread().isInterrupted();
    }

    /** Decodes one event ahead, since only that tells whether this one is the last for now. */
    private void playBatch() throws InterruptedException {
        boolean paced = !isFlatOut();
        EventView event = first;
        EventView ahead = second;
        for (boolean more = decoder.next(event); more; ) {
            more = decoder.next(ahead);
            if (paced) {
                awaitTimeOf(event);
            }
            if (stopped) {
                return;
            }
            event.endOfBatch(paced || !more);
            deliver(event);
            EventView done = event;
            event = ahead;
            ahead = done;
        }
    }

    private void deliver(EventView event) throws InterruptedException {
        long sequence = event.sequence();
        try {
            handler.onEvent(event);
        } catch (RuntimeException | InterruptedException e) {
            throw e;
        } catch (Exception e) {
            throw new JournalException("the handler failed on event " + sequence + ": " + e, e);
        } finally {
            event.expire();
        }
        handled++;
        if (cursor != null) {
            cursor.advanceTo(sequence);
        }
    }

    private void passBatch(BatchReader batches, long totalBytes) {
        if (cursor != null && cursorPassesBatches && !stopped) {
            cursor.advanceTo(Math.min(batches.lastSequence(), selection.toSequence));
        }
        if (!Progress.NONE.equals(progress)) {
            long done = batches.bytesPassed();
            progress.onProgress(done, Math.max(done, totalBytes));
        }
    }

    private void awaitTimeOf(EventView event) throws InterruptedException {
        if (handled == 0) {
            startNanos = System.nanoTime();
            firstTimeNanos = event.timeNanos();
        }
        double due = ((double) event.timeNanos() - firstTimeNanos) / speed;
        for (double left; !stopped && (left = due - (double) (System.nanoTime() - startNanos)) > 0; ) {
            LockSupport.parkNanos((long) Math.min(left, LONGEST_PAUSE_NANOS));
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
        }
    }
}
