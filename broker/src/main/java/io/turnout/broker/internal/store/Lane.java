package io.turnout.broker.internal.store;

import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A queue's entries of one priority, in order, as a linked list of pages. An entry keeps its position while it is
 * delivered, so a requeue only sets its bit again.
 */
final class Lane {
    final Contents contents;
    final int priority;
    final List<Cursor> cursors = new ArrayList<>(1);

    /** Stands before the oldest ready entry. */
    final Cursor head;

    long nextPosition;
    long readyCount;

    @Nullable
    Page first;

    private @Nullable Page last;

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
            page = link(pages.take(this, position & -Page.SLOTS));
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
            unlink(page);
            pages.giveBack(page);
        }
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
        Page page = index.get(position & -Page.SLOTS);
        return page != null && (page.live & Page.bitOf(position)) != 0 ? page : null;
    }

    void dropIndex() {
        index = null;
    }

    private Page link(Page page) {
        page.previous = last;
        if (last == null) {
            first = page;
        } else {
            last.next = page;
        }
        last = page;
        if (index != null) {
            index.put(page.base, page);
        }
        return page;
    }

    void unlink(Page page) {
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
        for (int i = 0; i < cursors.size(); i++) {
            cursors.get(i).onUnlinked(page);
        }
        if (index != null) {
            index.remove(page.base);
        }
    }
}
