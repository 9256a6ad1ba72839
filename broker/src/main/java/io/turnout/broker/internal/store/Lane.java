package io.turnout.broker.internal.store;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A queue's entries of one priority, in order, as a linked list of pages. An entry keeps its position while it is
 * delivered, so a requeue only sets its bit again. Pages that have been evicted are not on the list, and are put back
 * when the reader thread has read them for a cursor.
 */
final class Lane {
    private static final int FRONT_POSITIONS = 16 * Page.SLOTS;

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

    /** Reads ahead for those who load held entries, as for dead letters. Null until one has. */
    @Nullable
    EntryWindow heldWindow;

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

    /** Returns the base of the first evicted page that ends after a position and lies before a page, or else {@link Extents#NONE}. */
    long evictedBefore(@Nullable Page page, long position) {
        long limit = page == null ? Extents.NONE : page.base;
        long base = extents == null || limit <= position ? Extents.NONE : extents.firstEvictedFrom(position);
        return base < limit ? base : Extents.NONE;
    }

    boolean isNearFront(Page page) {
        long front = Math.max(head.position(), first == null ? 0 : first.base);
        return page.base < front + FRONT_POSITIONS && page.base + Page.SLOTS > front;
    }

    /** As {@link Extents#firstAtRestFrom}. */
    long firstAtRestFrom(long position) {
        return extents == null ? Extents.NONE : extents.firstAtRestFrom(position);
    }

    /** Returns the page that comes next, or null if there is none or it is evicted. */
    @Nullable
    Page successor(Page page) {
        return evictedBefore(page.next, page.base + Page.SLOTS) == Extents.NONE ? page.next : null;
    }

    /** As {@link Pager#read}, from an evicted page on. */
    long read(long base, int count, @Nullable Cursor cursor) {
        Pages pages = contents.storage.pages;
        pages.makeRoomFor(count);
        Extent extent = Objects.requireNonNull(extents).of(base);
        long wanted = -1L >>> (Long.SIZE - count) << Extent.indexOf(base);
        return pages.pager().read(extent, extent.evicted & wanted, cursor);
    }

    /** Has the search for the place of the next page that comes back start here. */
    void expectNear(@Nullable Page page) {
        nearLastLoad = page;
    }

    /** Puts a page that was evicted on the list again. */
    void restore(Page page) {
        Page before = nearLastLoad;
        while (before != null && before.base > page.base) {
            before = before.previous;
        }
        for (Page at = before == null ? first : before.next; at != null && at.base < page.base; at = at.next) {
            before = at;
        }
        link(page, before);
        nearLastLoad = page;
    }

    /** Moves a page off the heap. */
    void evict(Page page, Pages pages) {
        if (extents == null) {
            extents = new Extents(this, pages);
        }
        extents.evict(page);
        detach(page);
        page.live = 0;
        page.ready = 0;
        pages.giveBack(page);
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
        while (page == null && extents != null && extents.firstEvictedFrom(base) == base) {
            read(base, 1, null); // at once, since no client is served yet; twice if it had yet to be written
            page = index.get(base);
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
