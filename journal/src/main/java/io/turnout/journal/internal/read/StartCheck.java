package io.turnout.journal.internal.read;

import io.turnout.engine.spi.EventView;
import io.turnout.journal.JournalException;
import io.turnout.journal.NamedCursor;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.Gaps;
import io.turnout.journal.internal.store.StoredCursor;
import io.turnout.journal.spi.EventCursor;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a replay whose start shows that its caller has seen events which this journal does not have. Playing on from
 * there would skip live events, or add to a state that the journal's history does not lead to.
 */
final class StartCheck {
    private final Catalog catalog;
    private final Tail tail;

    StartCheck(Catalog catalog, Tail tail) {
        this.catalog = catalog;
        this.tail = tail;
    }

    void check(long from, @Nullable NamedCursor cursor) {
        if (cursor instanceof StoredCursor stored && !stored.belongsTo(catalog.directory())) {
            throw new IllegalArgumentException("cursor '" + cursor.name() + "' belongs to another journal");
        }
        if (from == 0) {
            return;
        }
        long last = tail.lastSequence(from - 1);
        if (from - 1 > last) {
            throw refusal(
                    from,
                    (last < 0 ? "the journal has had no event" : "the journal ends at sequence " + last)
                            + ", so that position is another journal's, or lies in a tail that was never recorded");
        }
        Gaps gaps = tail.gaps();
        Gaps.Gap gap = gaps.holding(from - 1);
        if (gap != null) {
            throw refusal(from, gap.toString());
        }
        if (from < gaps.knownFrom() && !tail.hasCursorAt(from - 1) && liesInJump(from, last)) {
            throw refusal(from, "sequence " + (from - 1) + " lies in a tail that a crash dropped");
        }
    }

    /** For gaps that are no longer listed: after a crash, the next event is beyond a multiple of the step. */
    private boolean liesInJump(long from, long last) {
        long boundary = (from / Gaps.STEP + 1) * Gaps.STEP;
        if (from % Gaps.STEP == 0
                || last + 1 < boundary
                || from <= catalog.deleted().lastSequence() + 1) {
            return false;
        }
        try (EventCursor events = new SeekingEventCursor(catalog)) {
            events.seek(from - 1);
            EventView next = events.next();
            return next == null || next.sequence() >= boundary;
        } catch (JournalException unreadable) {
            return false; // the replay reports it, if it lies in its way
        }
    }

    private static JournalException refusal(long from, String cause) {
        return new JournalException("a replay cannot start at sequence " + from + ": " + cause);
    }
}
