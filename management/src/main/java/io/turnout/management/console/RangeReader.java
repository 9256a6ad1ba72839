package io.turnout.management.console;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.turnout.engine.spi.EventView;
import io.turnout.journal.spi.EventCursor;
import io.turnout.journal.spi.JournalAccess;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the wanted events in a written range of the journal, in steps short enough for the event loop. */
final class RangeReader implements AutoCloseable {
    private static final long STEP_NANOS = MICROSECONDS.toNanos(500);

    private final EventCursor cursor;
    private final long lastSequence;
    private final Predicate<EventView> wanted;
    private boolean ended;

    RangeReader(JournalAccess journal, long firstSequence, long lastSequence, Predicate<EventView> wanted) {
        this.lastSequence = lastSequence;
        this.wanted = wanted;
        ended = firstSequence > lastSequence;
        cursor = journal.openEventCursor();
        try {
            if (!ended) {
                cursor.seek(firstSequence);
            }
        } catch (RuntimeException e) {
            cursor.close();
            throw e;
        }
    }

    /** Hands on events for one step, or until the taker answers that it has no room for another. */
    void step(Predicate<EventView> taker) {
        long start = System.nanoTime();
        boolean hasRoom = true;
        do {
            EventView event = next();
            if (event != null && wanted.test(event)) {
                hasRoom = taker.test(event);
            }
        } while (hasRoom && !ended && System.nanoTime() - start < STEP_NANOS);
    }

    boolean hasEnded() {
        return ended;
    }

    @Override
    public void close() {
        cursor.close();
    }

    private @Nullable EventView next() {
        EventView event = ended ? null : cursor.next();
        ended = event == null || event.sequence() > lastSequence;
        return ended ? null : event;
    }
}
