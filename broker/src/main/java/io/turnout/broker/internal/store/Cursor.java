package io.turnout.broker.internal.store;

import org.jspecify.annotations.Nullable;

/** A position in a lane that stays right while entries come and go. */
public final class Cursor {
    private final Lane lane;
    private final boolean readyOnly;
    private long position;

    /** Nothing that this cursor has yet to see is on an earlier page. Null stands for the first. */
    private @Nullable Page page;

    private ReadAhead.@Nullable Window window;

    /** A cursor for ready entries only also goes back for one that is requeued. */
    Cursor(Lane lane, long position, boolean readyOnly) {
        this.lane = lane;
        this.position = position;
        this.readyOnly = readyOnly;
        lane.cursors.add(this);
    }

    /** Moves up to the next entry and returns its place, or {@link Contents#NONE}. */
    public long peek() {
        for (Page at = page != null ? page : lane.after(null, position); at != null; at = lane.after(at, position)) {
            if (page != at) {
                standOn(at);
            }
            long passed = Math.max(0, position - at.base);
            long candidates = passed >= Page.SLOTS ? 0 : (readyOnly ? at.ready : at.live) & (-1L << passed);
            if (candidates != 0) {
                int slot = Long.numberOfTrailingZeros(candidates);
                position = at.base + slot;
                return at.place(slot);
            }
        }
        return Contents.NONE;
    }

    /** Returns the position of the entry that {@link #peek} found. */
    public long position() {
        return position;
    }

    /** Passes the entry that {@link #peek} found. */
    public void advance() {
        position++;
    }

    public void close() {
        standOn(null);
        lane.cursors.remove(this);
    }

    ReadAhead.Window window() {
        if (window == null) {
            window = new ReadAhead.Window();
        }
        return window;
    }

    void onReady(Page readyPage, long readyPosition) {
        if (readyOnly) {
            position = Math.min(position, readyPosition);
            if (page != null && page.base > readyPage.base) {
                standOn(readyPage);
            }
        }
    }

    void onUnlinked(Page gone) {
        if (page == gone) {
            standOn(gone.previous);
        }
    }

    private void standOn(@Nullable Page next) {
        if (page != null) {
            page.cursors--;
        }
        if (next != null) {
            next.cursors++;
        }
        page = next;
    }
}
