package io.turnout.journal.internal.read;

import io.turnout.engine.EventHandler;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.ViewRotation;
import io.turnout.journal.JournalException;
import io.turnout.journal.NamedCursor;
import io.turnout.journal.internal.format.EventDecoder;
import io.turnout.journal.internal.format.EventSink;
import io.turnout.journal.internal.format.Selection;
import io.turnout.journal.internal.store.Catalog;
import java.nio.channels.ClosedByInterruptException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One run of a replay. Following is just reading on, so there is no seam at which to lose or repeat an event. */
final class Player {
    private static final long LONGEST_PAUSE_NANOS = 50_000_000;
    private static final long LONGEST_IDLE_MILLIS = 100;

    private final Catalog catalog;
    private final Tail tail;
    private final EventHandler handler;
    private final Selection selection;
    final EventDecoder decoder;
    private final @Nullable NamedCursor cursor;
    private final Odometer odometer;
    private final double speed;
    private final boolean follow;
    /** A cursor cannot come back for an event that is too late now, so its replay ends at the first such. */
    private final long endTimeNanos;

    private final ViewRotation views = new ViewRotation();
    private final EventSink sink = this::deliver;
    private volatile boolean stopped;
    private volatile boolean finishing;
    /** Why it was stopped short of its end, if that was not its owner's wish. */
    private volatile @Nullable String cutShort;

    /** Other threads only watch it for progress. Even an opaque store would keep the compiler from merging each event's loads. */
    private long lastCalled = -1;

    /** Every event up to here has been handled, or is not for this replay. */
    private volatile long passed = -1;

    private volatile boolean cursorHeld;

    private boolean hasEnd;
    private boolean pastEndTime;
    private long handled;
    private long idleMillis;
    private long startNanos;
    private long firstTimeNanos;

    Player(Catalog catalog, Tail tail, ReplayPlan plan, EventHandler handler, @Nullable EventDecoder spare) {
        this.catalog = catalog;
        this.tail = tail;
        this.handler = handler;
        selection = plan.selection();
        decoder = spare == null
                ? new EventDecoder(selection, plan.patternSet())
                : spare.reuse(selection, plan.patternSet());
        cursor = plan.cursor;
        odometer = new Odometer(plan.progress);
        speed = plan.speed;
        follow = plan.follow;
        endTimeNanos = cursor == null ? Long.MAX_VALUE : selection.toTimeNanos;
        selection.toTimeNanos = cursor == null ? selection.toTimeNanos : Long.MAX_VALUE;
    }

    long play() {
        boolean complete = false;
        try (BatchReader batches = new BatchReader(catalog, selection)) {
            long end = tail.end();
            if (!follow) {
                endAt(end);
            }
            odometer.start(catalog, selection);
            long written;
            do {
                written = tail.written();
                while (isRunning() && next(batches)) {
                    batches.loadEvents(decoder);
                    if (isFlatOut() && batches.span().maxTimeNanos <= endTimeNanos && decoder.readWhole()) {
                        decoder.showAll(views, sink);
                    } else {
                        playSelected(batches);
                    }
                    passBatch(batches);
                }
                pass(written);
                easeOffWithoutAWriter(batches);
            } while (follow
                    && isRunning()
                    && Math.max(written, batches.lastSequence()) < selection.toSequence
                    && tail.awaitAfter(written));
            complete = isRunning() || pastEndTime;
            if (isRunning() && !follow) {
                odometer.finish();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (JournalException e) {
            if (!(e.getCause() instanceof ClosedByInterruptException)) {
                throw e;
            }
        }
        String cause = !follow && !stopped && Thread.currentThread().isInterrupted() ? "it was interrupted" : cutShort;
        if (cause != null && !complete) {
            throw new JournalException("the replay ended early, after " + handled + " events: " + cause);
        }
        return handled;
    }

    void stop() {
        stopped = true;
    }

    /** Stops this, which its owner will hear of as a failure. */
    void abort(String cause) {
        if (!stopped) {
            cutShort = cause;
            stopped = true;
        }
    }

    /** Stops this because its journal is closed, which is how a replay that follows is meant to end. */
    void stopWithJournal() {
        if (follow) {
            stop();
        } else {
            abort("its journal was closed");
        }
    }

    /** Has a replay that follows flat out end with the last event published so far. Returns false for any other. */
    boolean finish() {
        finishing = follow && isFlatOut();
        return finishing;
    }

    /** Leaves the cursor where it is, since what the handler publishes from here on may not be kept. */
    void holdCursor() {
        cursorHeld = true;
    }

    boolean hasCursor() {
        return cursor != null;
    }

    boolean follows() {
        return follow;
    }

    long lastCalled() {
        return lastCalled;
    }

    long passed() {
        return passed;
    }

    long fromSequence() {
        return selection.fromSequence;
    }

    /** Tells whether this comes to an end by itself, without delay, once the journal is closed. */
    boolean isFlatOut() {
        return speed == Double.POSITIVE_INFINITY;
    }

    private boolean next(BatchReader batches) throws InterruptedException {
        if (finishing && !hasEnd) {
            endAt(tail.end());
        }
        return batches.next();
    }

    private void endAt(long sequence) {
        selection.toSequence = Math.min(selection.toSequence, sequence);
        hasEnd = true;
    }

    /** Listing a directory costs far more than looking at the end of a file. */
    private void easeOffWithoutAWriter(BatchReader batches) throws InterruptedException {
        idleMillis = batches.isBetweenFiles() ? Math.min(idleMillis + 1, LONGEST_IDLE_MILLIS) : 0;
        if (idleMillis > 1) {
            Thread.sleep(idleMillis);
        }
    }

    private boolean isRunning() {
        return !stopped && !pastEndTime && !Thread.currentThread().isInterrupted();
    }

    /** Decodes one event ahead, since only that tells whether this one is the last for now. */
    private void playSelected(BatchReader batches) throws InterruptedException {
        boolean paced = !isFlatOut();
        for (EventView event = nextEvent(); event != null; ) {
            EventView ahead = null;
            JournalException damage = null;
            try {
                ahead = nextEvent();
            } catch (JournalException e) {
                damage = e;
            }
            if (paced) {
                awaitTimeOf(event);
                odometer.reach(batches, event.sequence());
            }
            event.endOfBatch(paced || ahead == null);
            if (!deliver(event)) {
                return;
            }
            if (damage != null) {
                throw damage;
            }
            event = ahead;
        }
    }

    private @Nullable EventView nextEvent() {
        if (!decoder.next(views.upcoming())) {
            return null;
        }
        EventView event = views.advance();
        if (event.timeNanos() > endTimeNanos) {
            pastEndTime = true;
            return null;
        }
        return event;
    }

    /** Returns false if the replay has been stopped. */
    private boolean deliver(EventView event) throws InterruptedException {
        if (stopped) {
            return false;
        }
        long sequence = event.sequence();
        lastCalled = sequence;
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
        if (cursor != null && !cursorHeld) {
            cursor.advanceTo(sequence);
        }
        return true;
    }

    private void passBatch(BatchReader batches) {
        if (cursor != null && !pastEndTime && !stopped && !cursorHeld) {
            cursor.advanceTo(Math.min(batches.lastSequence(), selection.toSequence));
        }
        pass(batches.lastSequence());
        odometer.pass(batches);
    }

    private void pass(long sequence) {
        if (isRunning() && sequence > passed) {
            passed = sequence;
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
