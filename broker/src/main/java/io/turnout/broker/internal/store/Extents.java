package io.turnout.broker.internal.store;

import java.util.ArrayList;
import java.util.List;

/** One lane's extents in order, which tell where its evicted pages are. */
final class Extents {
    /** Stands for no page, and is after every position. */
    static final long NONE = Long.MAX_VALUE;

    final List<Extent> all = new ArrayList<>(1);
    private final Lane lane;
    private final Pages pages;

    Extents(Lane lane, Pages pages) {
        this.lane = lane;
        this.pages = pages;
    }

    /** Returns the base of the first evicted page that ends after a position, or {@link #NONE}. */
    long firstEvictedFrom(long position) {
        for (int i = search(position); i < all.size(); i++) {
            Extent extent = all.get(i);
            long candidates = extent.base > position ? extent.evicted : extent.evicted & -Extent.bitOf(position);
            if (candidates != 0) {
                return extent.firstBase(candidates);
            }
        }
        return NONE;
    }

    /** Notes a page as evicted, after writing it if it has changed. Returns false if the disk does not take it. */
    boolean evict(Page page) {
        int index = search(page.base);
        if (index == all.size() || all.get(index).base > page.base) {
            all.add(index, pages.allocateExtent(lane, page.base & -Extent.POSITIONS));
        }
        Extent extent = all.get(index);
        long bit = Extent.bitOf(page.base);
        if (!page.isSaved && !pages.file().write(extent, page)) {
            freeIfUnused(index);
            return false;
        }
        extent.written |= bit;
        extent.evicted |= bit;
        extent.durable |= (page.durable & page.live) != 0 ? bit : 0;
        extent.resident |= page.hasResidentMessage() ? bit : 0;
        return true;
    }

    /** Brings an evicted page back. Its slot stays, so that evicting it again unchanged takes no write. */
    Page load(long base) {
        Extent extent = all.get(search(base));
        Page page = pages.read(extent, base);
        long others = ~Extent.bitOf(base);
        extent.evicted &= others;
        extent.durable &= others;
        extent.resident &= others;
        page.hasSlot = true;
        page.isSaved = true;
        return page;
    }

    /** Gives up the slot of a page that has lost its last entry. */
    void forget(Page page) {
        int index = search(page.base);
        all.get(index).written &= ~Extent.bitOf(page.base);
        freeIfUnused(index);
    }

    private void freeIfUnused(int index) {
        if (all.get(index).written == 0) {
            pages.freeExtent(all.remove(index));
        }
    }

    /** Returns the index of the first extent that ends after a position. */
    private int search(long position) {
        int low = 0;
        int high = all.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (all.get(middle).base + Extent.POSITIONS <= position) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
