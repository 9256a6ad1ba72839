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
        return firstFrom(position, true);
    }

    /** As {@link #firstEvictedFrom}, passing over the pages that are in transfer. */
    long firstAtRestFrom(long position) {
        return firstFrom(position, false);
    }

    /** Returns the extent that has an evicted page. */
    Extent of(long base) {
        return all.get(search(base));
    }

    private long firstFrom(long position, boolean alsoInTransfer) {
        for (int i = search(position); i < all.size(); i++) {
            Extent extent = all.get(i);
            long evicted = alsoInTransfer ? extent.evicted : extent.evicted & ~extent.inTransfer;
            long candidates = extent.base > position ? evicted : evicted & -Extent.bitOf(position);
            if (candidates != 0) {
                return extent.firstBase(candidates);
            }
        }
        return NONE;
    }

    /** Notes a page as evicted, and has it written if it has changed. */
    void evict(Page page) {
        int index = search(page.base);
        if (index == all.size() || all.get(index).base > page.base) {
            all.add(index, pages.allocateExtent(lane, page.base & -Extent.POSITIONS));
        }
        Extent extent = all.get(index);
        long bit = Extent.bitOf(page.base);
        if (!page.isSaved) {
            pages.pager().write(extent, page);
        }
        extent.written |= bit;
        extent.evicted |= bit;
        extent.durable |= (page.durable & page.live) != 0 ? bit : 0;
        extent.resident |= page.hasResidentMessage() ? bit : 0;
    }

    /** Gives up the slot of a page that has lost its last entry. */
    void forget(Page page) {
        int index = search(page.base);
        all.get(index).written &= ~Extent.bitOf(page.base);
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
