package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Cursor;
import java.util.ArrayList;
import java.util.List;

/** Picks messages out of a shared queue. It remembers how far it has looked, so it tests each message once. */
final class FilterFeed implements Feed {
    private final List<Cursor> cursorsByPriority = new ArrayList<>(1);

    @Override
    public Outcome serve(Link link) {
        Contents contents = link.queue.contents;
        while (cursorsByPriority.size() < contents.laneCount()) {
            cursorsByPriority.add(contents.openCursor(cursorsByPriority.size(), 0));
        }
        for (int priority = cursorsByPriority.size() - 1; priority >= 0; priority--) {
            Cursor cursor = cursorsByPriority.get(priority);
            long place = cursor.peek();
            if (place != Contents.NONE) {
                Outcome outcome = Feed.serveEntry(link, place, cursor);
                if (outcome != Outcome.EMPTY) {
                    return outcome;
                }
                cursor.advance();
                return Outcome.SKIPPED;
            }
        }
        return Outcome.EMPTY;
    }

    @Override
    public void close() {
        cursorsByPriority.forEach(Cursor::close);
    }
}
