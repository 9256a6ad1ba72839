package io.turnout.broker.internal.store;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Visits the entries that queues had when it began, a few at a time, so that no backlog makes a turn long. Queues go on
 * changing between steps: an entry that has left by the time of its visit gets none.
 */
abstract class Walk {
    private static final int ENTRIES_PER_STEP = 8192;

    /** Opening a lane takes about as long as visiting this many entries. */
    static final int ENTRIES_PER_LANE = 8;

    private record Stretch(Lane lane, long end) {}

    final Storage storage;

    private final ArrayDeque<Stretch> stretches = new ArrayDeque<>();
    private @Nullable Cursor cursor;
    private long waitingSince = Storage.NEVER;

    Walk(Storage storage, Iterable<Contents> queues) {
        this.storage = storage;
        for (Contents contents : queues) {
            for (Lane lane : contents.lanes) {
                stretches.add(new Stretch(lane, lane.nextPosition));
            }
        }
    }

    /** Takes some entries of a page. To end the step it returns those that it has not got to, and otherwise 0. */
    abstract long visit(Page page, long slots);

    /** Hears that a lane has been visited up to the position that was its next when the walk began. */
    void endLane(Lane lane, long end) {}

    /** Tells whether a step would get nowhere until the disk has answered, which wakes the loop. */
    public boolean isWaiting() {
        return storage.hasNoNewsSince(waitingSince);
    }

    final void await() {
        waitingSince = storage.newsCount();
    }

    /** Does a bounded amount of work, and tells whether the walk is over. */
    public boolean step() {
        for (int done = 0; done < ENTRIES_PER_STEP && !stretches.isEmpty() && !isWaiting(); done += ENTRIES_PER_LANE) {
            Stretch stretch = stretches.element();
            if (cursor == null) {
                cursor = new Cursor(stretch.lane(), 0, false);
            }
            long place = cursor.position() >= stretch.end() ? Contents.NONE : cursor.peek();
            if (place == Contents.NOT_YET) {
                await();
            } else if (place == Contents.NONE || cursor.position() >= stretch.end()) {
                closeCursor();
                stretches.remove();
                endLane(stretch.lane(), stretch.end());
            } else {
                Page page = storage.pages.at(place);
                long slots = page.live & page.slotsFrom(cursor.position()) & ~page.slotsFrom(stretch.end());
                long left = visit(page, slots);
                done += Long.bitCount(slots);
                cursor.advanceTo(page.base + Long.numberOfTrailingZeros(left));
                if (left != 0) {
                    break;
                }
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
