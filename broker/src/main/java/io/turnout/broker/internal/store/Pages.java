package io.turnout.broker.internal.store;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The pages of all queues: found by id, reused, and counted against the memory limit. Given a file, they are a cache of
 * a set size, and taking one page may evict any other that {@linkplain Page#isEvictable allows it}.
 */
final class Pages {
    private static final int SPARES_KEPT = 2048;
    private static final int LOOKS_PER_PAGE_TAKEN = 8;
    private static final int LOOKS_PER_TURN = 256;

    private final Registry<Page> byId = new Registry<>();
    /** Pages that a purge has taken off their lanes, whose messages have yet to be freed. */
    final ArrayDeque<Page> purged = new ArrayDeque<>();
    /** The same for evicted pages. */
    final ArrayDeque<Extent> purgedExtents = new ArrayDeque<>();

    private final ArrayDeque<Page> spares = new ArrayDeque<>();
    private final @Nullable Pager pager;
    private long cacheBytes;
    private long pageBytes;
    private long otherBytes;

    /** Goes round the ids. The next page reuses the id that was just evicted, so the oldest pages go first. */
    private int hand;

    /** Keeps every page on the heap. */
    Pages() {
        pager = null;
        cacheBytes = Long.MAX_VALUE;
    }

    Pages(Path directory, ReaderThread reader, long cacheBytes) {
        pager = new Pager(this, new PageFile(directory), reader);
        this.cacheBytes = cacheBytes;
    }

    long usedBytes() {
        return pageBytes + otherBytes;
    }

    Pager pager() {
        return Objects.requireNonNull(pager);
    }

    /** Returns how many pages one cursor may have read at once, which must leave room in the cache for others. */
    int longestRead() {
        return (int) Math.max(1, Math.min(Extent.PAGES, cacheBytes / Page.BARE_BYTES / 8));
    }

    Page at(long place) {
        return byId.get(Page.idOf(place));
    }

    Page take(Lane lane, long base) {
        makeRoomFor(1);
        return takeRegardless(lane, base);
    }

    void makeRoomFor(int pages) {
        if (pageBytes > cacheBytes) {
            evict(pages * LOOKS_PER_PAGE_TAKEN);
        }
    }

    private Page takeRegardless(Lane lane, long base) {
        Page page = spares.pollLast();
        if (page == null) {
            page = new Page();
            page.id = byId.add(page);
        }
        page.lane = lane;
        page.base = base;
        page.redelivered = 0;
        page.durable = 0;
        page.expiring = 0;
        page.hasSlot = false;
        page.isSaved = false;
        if (page.bodyBytes != null && !lane.contents.countsBytes()) { // or it would be evicted with extras
            Arrays.fill(page.bodyBytes, 0);
        }
        if (page.states != null) {
            Arrays.fill(page.states, EntryState.FRESH);
        }
        pageBytes += page.heapBytes();
        return page;
    }

    /** Takes a page without evicting any, and fills it from an image. It is on no lane's list yet. */
    Page decode(Lane lane, long base, PageImages images, int image) {
        Page page = takeRegardless(lane, base);
        if (page.bodyBytes != null) {
            Arrays.fill(page.bodyBytes, 0);
        }
        images.decode(image, page, this);
        return page;
    }

    Extent allocateExtent(Lane lane, long base) {
        otherBytes += Extent.HEAP_BYTES;
        return new Extent(lane, base, pager().allocate());
    }

    void freeExtent(Extent extent) {
        otherBytes -= Extent.HEAP_BYTES;
        pager().free(extent.number);
    }

    /** Sets the cache's size, evicts some of what is over it, and shortens the file. Tells whether it evicted any. */
    boolean trim(long newCacheBytes) {
        if (pager == null) {
            return false;
        }
        cacheBytes = newCacheBytes;
        pager.shrinkFile();
        return evict(LOOKS_PER_TURN);
    }

    void giveBack(Page page) {
        pageBytes -= page.heapBytes();
        page.lane = null;
        page.previous = null;
        page.next = null;
        if (spares.size() < SPARES_KEPT) {
            spares.addLast(page);
        } else {
            byId.remove(page.id);
        }
    }

    void setDeadline(Page page, int slot, long deadline) {
        if (page.deadlines == null) {
            page.deadlines = new long[Page.SLOTS];
            pageBytes += Page.SLOTS * Long.BYTES;
        }
        page.deadlines[slot] = deadline;
        page.expiring |= Page.bitOf(slot);
    }

    void setBodyBytes(Page page, int slot, int bytes) {
        if (page.bodyBytes == null) {
            page.bodyBytes = new int[Page.SLOTS];
            pageBytes += Page.SLOTS * Integer.BYTES;
        }
        page.bodyBytes[slot] = bytes;
    }

    void setState(Page page, int slot, int state) {
        if (page.states == null) {
            page.states = new int[Page.SLOTS];
            pageBytes += Page.SLOTS * Integer.BYTES;
        }
        page.states[slot] = state;
        page.isSaved = false;
    }

    void charge(long bytes) {
        otherBytes += bytes;
    }

    /** Pages that are next to go stay, up to twice the cache's size, so that a short queue does not wait for its index. */
    private boolean isSpared(Page page) {
        return pageBytes / 2 <= cacheBytes && page.lane().isNearFront(page);
    }

    private boolean evict(int looks) {
        long before = pageBytes;
        for (int i = 0; i < looks && pageBytes > cacheBytes; i++) {
            hand = hand + 1 < byId.idLimit() ? hand + 1 : 0;
            pager().submitIfFull();
            Page page = byId.find(hand);
            if (page != null && page.isEvictable() && !isSpared(page) && (page.isSaved || pager().mayWrite())) {
                page.lane().evict(page, this);
            }
        }
        return pageBytes < before;
    }
}
