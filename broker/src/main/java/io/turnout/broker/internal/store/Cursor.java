package io.turnout.broker.internal.store;

import org.jspecify.annotations.Nullable;

/** A position in a lane that stays right while entries come and go. */
public final class Cursor {
    private final Lane lane;
    private final boolean readyOnly;
    private long position;

    /** Nothing that this cursor has yet to see is on an earlier page. Null stands for the first. */
    private @Nullable Page page;

    /** The base of the evicted page that this cursor waits for, or {@link Extents#NONE}. */
    private long awaitedBase = Extents.NONE;
    /** That page once it is back, kept from eviction until this cursor has come to it. */
    private @Nullable Page arrived;

    /** How many evicted pages are asked for at once. It grows unless they are evicted again before their use. */
    private int pagesPerRead = 1;

    private long readUpTo;
    private boolean hasLookedAhead;
    private @Nullable EntryWindow window;

    /** A cursor for ready entries only also goes back for one that is requeued. */
    Cursor(Lane lane, long position, boolean readyOnly) {
        this.lane = lane;
        this.position = position;
        this.readyOnly = readyOnly;
        lane.cursors.add(this);
    }

    /** Moves up to the next entry and returns its place, {@link Contents#NONE} or {@link Contents#NOT_YET}. */
    public long peek() {
        while (true) {
            Page at = page;
            long candidates = at == null ? 0 : (readyOnly ? at.ready : at.live) & at.slotsFrom(position);
            if (at != null && candidates != 0) {
                int slot = Long.numberOfTrailingZeros(candidates);
                position = at.base + slot;
                if (!hasLookedAhead) {
                    lookAhead(at);
                }
                return at.place(slot);
            }
            Page next = at == null ? lane.first : at.next;
            long evicted = lane.evictedBefore(next, at == null ? position : Math.max(position, at.base + Page.SLOTS));
            if (evicted != Extents.NONE) {
                awaitedBase = evicted;
                read(evicted);
                if (lane.contents.storage.isReaderRunning()) {
                    return Contents.NOT_YET;
                }
            } else if (next == null) {
                return Contents.NONE;
            } else {
                standOn(next);
            }
        }
    }

    /** As {@link Contents#load}, for the place that {@link #peek} found. What follows it is read ahead for this cursor. */
    public @Nullable Message load(long place) {
        Storage storage = lane.contents.storage;
        Page at = storage.pages.at(place);
        long location = at.locations[Page.slotOf(place)];
        if (Location.isResident(location)) {
            return storage.loadResident(location);
        }
        if (window == null) {
            window = storage.openWindow(EntryWindow.READY);
        }
        return window.load(at, Page.slotOf(place), storage.loaded);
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
        awaitedBase = Extents.NONE;
        lane.cursors.remove(this);
        if (window != null) {
            window.close();
        }
    }

    /** Passes the entries before a position. */
    void advanceTo(long next) {
        position = next;
    }

    /** Returns a message that has been read ahead for this cursor, or null. */
    @Nullable
    Message findReadAhead(Page at, int slot) {
        return window == null ? null : window.peek(at, slot, lane.contents.storage.loaded);
    }

    /** Hears that the pages which it asked for are about to be put back. */
    void beforeRestore() {
        lane.expectNear(page);
    }

    void onRestored(Page restored) {
        if (restored.base == awaitedBase) {
            awaitedBase = Extents.NONE;
            keep(restored);
        }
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
        } else if (arrived == gone) {
            keep(null);
        }
    }

    private void lookAhead(Page at) {
        hasLookedAhead = true;
        long base = lane.firstAtRestFrom(at.base + Page.SLOTS);
        if (base <= at.base + 2L * pagesPerRead * Page.SLOTS) {
            read(base);
        }
    }

    private void read(long base) {
        int count = base < readUpTo ? pagesPerRead / 4 : pagesPerRead * 2;
        count = Math.max(1, Math.min(count, lane.contents.storage.pages.longestRead()));
        long end = lane.read(base, count, this);
        if (end != Extents.NONE) {
            pagesPerRead = count;
            readUpTo = end;
        }
    }

    private void keep(@Nullable Page kept) {
        if (arrived != null) {
            arrived.cursors--;
        }
        if (kept != null) {
            kept.cursors++;
        }
        arrived = kept;
    }

    private void standOn(@Nullable Page next) {
        if (page != null) {
            page.cursors--;
        }
        if (next != null) {
            next.cursors++;
        }
        page = next;
        hasLookedAhead = false;
        keep(null);
    }
}
