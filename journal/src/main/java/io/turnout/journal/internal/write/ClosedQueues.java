package io.turnout.journal.internal.write;

import io.turnout.engine.Event;
import io.turnout.engine.spi.Matches;
import io.turnout.journal.JournalException;
import java.lang.System.Logger.Level;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Notices events for durable queues whose server is not running, so that nobody is told that they are safe. A server that
 * closes leaves its bindings in the engine for this. Before one has run they are unknown, and any persistent event counts, since
 * that mark means something only to a queue. Safe for any thread.
 */
final class ClosedQueues {
    private static final long NONE = Long.MAX_VALUE;

    private volatile boolean watching;
    /** The first event that has missed its queues while they were last closed. */
    private volatile long firstMissed = NONE;
    /** The last event before they opened again. */
    private volatile long lastClosed = NONE;

    // Guarded by this.
    private long lastQueued = -1;
    private @Nullable Runnable unbind;

    ClosedQueues(boolean journalHasQueues) {
        watching = journalHasQueues;
    }

    /** Returns the last event that the closing server has to queue. */
    synchronized long onClosing(LongSupplier lastSequence, Runnable removeBindings) {
        watching = true; // first, so that the recorder looks at every later event
        lastQueued = lastSequence.getAsLong();
        unbind = removeBindings;
        firstMissed = NONE;
        lastClosed = NONE;
        return lastQueued;
    }

    /** Removes the last server's bindings, which the next is about to make again. */
    synchronized void onRecovering() {
        if (unbind != null) {
            unbind.run();
            unbind = null;
        }
    }

    void onOpened(long lastSequence) {
        lastClosed = lastSequence;
    }

    /** Looks at an event on the recorder's thread. */
    void onEvent(Event event, Matches matches) {
        if (watching) {
            note(event, matches);
        }
    }

    /** Throws if the queues were closed for this event, and it or one before it has missed them. */
    void check(long sequence) {
        if (sequence >= firstMissed && sequence <= lastClosed) {
            throw new JournalException(describeMiss());
        }
    }

    private synchronized void note(Event event, Matches matches) {
        if (event.sequence() > lastClosed) {
            watching = false;
        } else if (event.sequence() > lastQueued
                && (unbind != null
                        ? matches.mustBeRecorded()
                        : event.properties().isPersistent())) {
            firstMissed = event.sequence();
            watching = false;
            Log.LOG.log(Level.WARNING, describeMiss());
        }
    }

    private String describeMiss() {
        return "event " + firstMissed
                + " is in the journal but in none of its durable queues, since their server was not running";
    }
}
