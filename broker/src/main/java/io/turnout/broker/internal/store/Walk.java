package io.turnout.broker.internal.store;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Visits the entries that queues had when it began, a few at a time, so that no backlog makes a turn long. Queues go on
 * changing between steps: an entry that has left by the time of its visit gets none.
 */
abstract class Walk {
    private static final int ENTRIES_PER_STEP = 8192;

    private record Stretch(Lane lane, long end) {}

    private final ArrayDeque<Stretch> stretches = new ArrayDeque<>();
    private @Nullable Cursor cursor;

    Walk(Iterable<Contents> queues) {
        for (Contents contents : queues) {
            for (Lane lane : contents.lanes) {
                stretches.add(new Stretch(lane, lane.nextPosition));
            }
        }
    }

    /** Takes one entry, and returns false to end the step. */
    abstract boolean visit(Page page, int slot);

    /** Hears that a lane has been visited up to the position that was its next when the walk began. */
    void endLane(Lane lane, long end) {}

    /** Does a bounded amount of work, and tells whether the walk is over. */
    public boolean step() {
        boolean goOn = true;
        for (int i = 0; i < ENTRIES_PER_STEP && goOn && !stretches.isEmpty(); i++) {
            Stretch stretch = stretches.element();
            if (cursor == null) {
                cursor = new Cursor(stretch.lane(), 0, false);
            }
            long place = cursor.peek();
            if (place == Contents.NONE || cursor.position() >= stretch.end()) {
                closeCursor();
                stretches.remove();
                endLane(stretch.lane(), stretch.end());
            } else {
                cursor.advance();
                goOn = visit(stretch.lane().contents.storage.pages.at(place), Page.slotOf(place));
            }
        }
        return stretches.isEmpty();
    }

    /** Does all that is left, for when no client is waiting. */
    public void finish() {
        while (!stretches.isEmpty()) {
            step();
        }
    }

    public void abandon() {
        closeCursor();
        stretches.clear();
    }

    private void closeCursor() {
        if (cursor != null) {
            cursor.close();
            cursor = null;
        }
    }
}
