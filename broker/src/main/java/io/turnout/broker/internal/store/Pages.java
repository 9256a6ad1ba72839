package io.turnout.broker.internal.store;

import java.util.ArrayDeque;
import java.util.Arrays;

/** The pages of all queues: found by id, reused, and counted against the memory limit. */
final class Pages {
    private static final int SPARES_KEPT = 2048;

    private final Registry<Page> byId = new Registry<>();
    private final ArrayDeque<Page> spares = new ArrayDeque<>();
    private long usedBytes;

    long usedBytes() {
        return usedBytes;
    }

    Page at(long place) {
        return byId.get(Page.idOf(place));
    }

    Page take(Lane lane, long base) {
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
        if (page.states != null) {
            Arrays.fill(page.states, EntryState.FRESH);
        }
        usedBytes += page.heapBytes();
        return page;
    }

    void giveBack(Page page) {
        usedBytes -= page.heapBytes();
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
            usedBytes += Page.SLOTS * Long.BYTES;
        }
        page.deadlines[slot] = deadline;
        page.expiring |= Page.bitOf(slot);
    }

    void setBodyBytes(Page page, int slot, int bytes) {
        if (page.bodyBytes == null) {
            page.bodyBytes = new int[Page.SLOTS];
            usedBytes += Page.SLOTS * Integer.BYTES;
        }
        page.bodyBytes[slot] = bytes;
    }

    void setState(Page page, int slot, int state) {
        if (page.states == null) {
            page.states = new int[Page.SLOTS];
            usedBytes += Page.SLOTS * Integer.BYTES;
        }
        page.states[slot] = state;
    }

    void charge(long bytes) {
        usedBytes += bytes;
    }
}
