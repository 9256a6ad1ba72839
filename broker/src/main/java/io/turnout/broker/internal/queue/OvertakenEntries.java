package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Cursor;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ready entries of a queue that lie behind one with a higher sequence. A dead letter enters its queue at once, and so
 * overtakes the events that are still in the ring, but no others.
 */
final class OvertakenEntries {
    private static final int ENTRIES_PER_STEP = 64;

    private final Contents contents;
    private final int ringSize;
    private final Cursor cursor;
    private final LongHashSet sequences = new LongHashSet();
    private long lastPosition = -1;
    private long highest = -1;

    OvertakenEntries(Contents contents, int ringSize) {
        this.contents = contents;
        this.ringSize = ringSize;
        cursor = contents.openCursor(0, 0);
    }

    /** Looks as far as an event's entry could lie. Returns null once it has, and otherwise what the feed should answer. */
    Feed.@Nullable Outcome lookFor(long sequence) {
        for (int step = 0; step < ENTRIES_PER_STEP; step++) {
            long place = cursor.peek();
            if (place < 0) {
                return place == Contents.NONE ? null : Feed.Outcome.UNWRITTEN;
            }
            long queued = contents.sequenceOf(place);
            if (queued < 0 && contents.load(place) == null) {
                return Feed.Outcome.UNWRITTEN;
            }
            if (queued - sequence >= ringSize) {
                return null;
            }
            if (cursor.position() <= lastPosition || queued > highest) { // the cursor goes back for a requeue
                highest = queued;
            } else {
                sequences.add(queued);
            }
            lastPosition = cursor.position();
            cursor.advance();
        }
        return Feed.Outcome.SKIPPED;
    }

    /** Tells whether an event that has been looked for is among them. */
    boolean remove(long sequence) {
        return sequences.remove(sequence);
    }

    void close() {
        cursor.close();
    }
}
