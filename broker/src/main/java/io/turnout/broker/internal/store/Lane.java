package io.turnout.broker.internal.store;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A queue's entries of one priority, in order, as a linked list of pages. An entry keeps its position while it is
 * delivered, so a requeue only sets its bit again. Pages that have been evicted are not on the list, and are put back
 * when a cursor comes to them.
 */
final class Lane {
    final Contents contents;
    final int priority;
    final List<Cursor> cursors = new ArrayList<>(1);

    /** Stands before the oldest ready entry. */
    final Cursor head;

    long nextPosition;
    long readyCount;

    /** The entries before this position may have been delivered before a crash. */
    long redeliveredBelow;

    @Nullable
    Page first;

    private @Nullable Page last;

    /** Null until a page has been evicted. */
    private @Nullable Extents extents;

    /** Where the search starts for a loaded page's place on the list. Null stands for the front. */
    private @Nullable Page nearLastLoad;

    /** Pages by their base, only during recovery. */
    private @Nullable Long2ObjectHashMap<Page> index;

    Lane(Contents contents, int priority) {
        this.contents = contents;
        this.priority = priority;
        head = new Cursor(this, 0, true);
    }

    /** Adds a live entry at a position from {@link #nextPosition} on, and returns its page. */
    Page append(long position, Pages pages) {
        Page page = last;
        if (page == null || position >= page.base + Page.SLOTS) {
            page = pages.take(this, position & -Page.SLOTS);
            link(page, last);
        }
        page.live |= Page.bitOf(position);
        nextPosition = position + 1;
        return page;
    }

    void makeReady(Page page, int slot) {
        page.ready |= Page.bitOf(slot);
        readyCount++;
        for (int i = 0; i < cursors.size(); i++) {
            cursors.get(i).onReady(page, page.base + slot);
        }
    }

    void remove(Page page, int slot, Pages pages) {
        page.live &= ~Page.bitOf(slot);
        if (page.live == 0) {
            if (page.hasSlot) {
                Objects.requireNonNull(extents).forget(page);
            }
            unlink(page);
            pages.giveBack(page);
        }
    }

    /**
     * Returns the page after one that a cursor stands on, or after null the first. It is loaded if need be, but evicted
     * pages that end before the position are passed over.
     */
    @Nullable
    Page after(@Nullable Page page, long position) {
        Page next = page == null ? first : page.next;
        if (extents == null) {
            return next;
        }
        long from = page == null ? position : Math.max(position, page.base + Page.SLOTS);
        long nextBase = next == null ? Extents.NONE : next.base;
        long evictedBase = nextBase <= from ? Extents.NONE : extents.firstEvictedFrom(from);
        if (evictedBase >= nextBase) {
            return next;
        }
        nearLastLoad = page;
        return load(extents, evictedBase);
    }

    /** Tells whether more than one cursor is open beside the head. */
    boolean hasSeveralReaders() {
        return cursors.size() > 2;
    }

    /** Moves a page off the heap, unless the disk does not take it. */
    void evict(Page page, Pages pages) {
        if (extents == null) {
            extents = new Extents(this, pages);
        }
        if (extents.evict(page)) {
            detach(page);
            page.live = 0;
            page.ready = 0;
            pages.giveBack(page);
        }
    }

    /** Gives up all extents, and with them the entries of the evicted pages. */
    List<Extent> takeExtents() {
        if (extents == null) {
            return List.of();
        }
        List<Extent> taken = extents.all;
        extents = null;
        for (Page page = first; page != null; page = page.next) {
            page.hasSlot = false;
            page.isSaved = false;
        }
        return taken;
    }

    /** Returns the page on which a position is live, or null. For recovery, which ends with {@link #dropIndex}. */
    @Nullable
    Page find(long position) {
        if (index == null) {
            index = new Long2ObjectHashMap<>();
            for (Page page = first; page != null; page = page.next) {
                index.put(page.base, page);
            }
        }
        long base = position & -Page.SLOTS;
        Page page = index.get(base);
        if (page == null && extents != null && extents.firstEvictedFrom(base) == base) {
            page = load(extents, base);
        }
        return page != null && (page.live & Page.bitOf(position)) != 0 ? page : null;
    }

    void dropIndex() {
        index = null;
    }

    void unlink(Page page) {
        for (int i = 0; i < cursors.size() && page.cursors > 0; i++) {
            cursors.get(i).onUnlinked(page);
        }
        detach(page);
    }

    private Page load(Extents from, long base) {
        Page page = from.load(base);
        Page before = nearLastLoad;
        while (before != null && before.base > base) {
            before = before.previous;
        }
        for (Page at = before == null ? first : before.next; at != null && at.base < base; at = at.next) {
            before = at;
        }
        link(page, before);
        nearLastLoad = page;
        return page;
    }

    private void link(Page page, @Nullable Page before) {
        Page next = before == null ? first : before.next;
        page.previous = before;
        if (before == null) {
            first = page;
        } else {
            before.next = page;
        }
        if (next == null) {
            last = page;
        } else {
            page.next = next;
            next.previous = page;
        }
        if (index != null) {
            index.put(page.base, page);
        }
    }

    private void detach(Page page) {
        if (page.previous == null) {
            first = page.next;
        } else {
            page.previous.next = page.next;
        }
        if (page.next == null) {
            last = page.previous;
        } else {
            page.next.previous = page.previous;
        }
        if (nearLastLoad == page) {
            nearLastLoad = page.previous;
        }
        if (index != null) {
            index.remove(page.base);
        }
    }
}
