package io.turnout.broker.internal.store;

import io.turnout.engine.Slice;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Rebuilds queues from what {@link EntryWriter} wrote. Entries come back ready, but for those that had died. */
public final class EntryReader {
    private static final int PRIORITIES = 256;
    private static final int DEATHS = 7;

    private final Slice payload;
    private int at;
    private int flags;
    private @Nullable Lane lane;
    private long position;
    private long number;
    private long deadline;

    private EntryReader(Slice payload) {
        this.payload = payload;
        at = Payloads.checkVersion(payload);
    }

    /**
     * Applies a record of entries, of their states or of removals.
     *
     * @param queues gives null for a queue that has been deleted
     */
    public static void apply(Slice payload, LongFunction<@Nullable Contents> queues) {
        EntryReader reader = new EntryReader(payload);
        byte sort = Payloads.sortOf(payload);
        while (reader.at < payload.length()) {
            reader.readPosition(queues);
            if (sort == Payloads.REMOVALS) {
                reader.remove();
            } else if (sort == Payloads.STATES) {
                reader.setState();
            } else if (reader.has(EntryWriter.END_OF_LANE)) {
                reader.endLane();
            } else {
                reader.add();
            }
        }
    }

    /** There is no publisher to block here, so a disk that refuses the index would end in running out of heap. */
    public static void checkIndexFits(Storage storage) {
        String refusal = storage.pages.pager().refusal();
        if (refusal != null && storage.pages.usedBytes() > Runtime.getRuntime().maxMemory() / 3 * 2) {
            throw new IllegalStateException("the index of the stored queues does not fit the heap, and " + refusal);
        }
    }

    /**
     * Ends a queue's recovery, without reading its evicted pages.
     *
     * @param maybeDelivered whether any of them may have been delivered without the journal's knowing
     * @param dead takes the place of each entry that had died, which stays held
     */
    public static void finish(Contents contents, boolean maybeDelivered, LongConsumer dead) {
        for (Lane lane : contents.lanes) {
            lane.dropIndex();
            lane.redeliveredBelow = maybeDelivered ? lane.nextPosition : 0;
            for (Page page = firstWithHeld(lane.first); page != null; ) {
                Page next = firstWithHeld(page.next); // which cannot be evicted meanwhile
                for (long rest = page.live & ~page.ready; rest != 0; rest &= rest - 1) {
                    dead.accept(page.place(Long.numberOfTrailingZeros(rest)));
                }
                page = next;
            }
        }
    }

    /** Frees the entries of a recovered queue that turned out to be deleted. */
    public static void discard(Contents contents) {
        contents.stopRecording();
        finish(contents, false, contents::remove);
        contents.purge();
        while (contents.storage.hasPurged()) {
            contents.storage.freePurged();
        }
    }

    private static @Nullable Page firstWithHeld(@Nullable Page from) {
        Page page = from;
        while (page != null && page.live == page.ready) {
            page = page.next;
        }
        return page;
    }

    private static void setReady(Page page, int slot, boolean ready) {
        boolean wasReady = (page.ready & Page.bitOf(slot)) != 0;
        if (ready && !wasReady) {
            page.lane().contents.makeReady(page.place(slot), false);
        } else if (wasReady && !ready) {
            page.lane().contents.take(page.place(slot));
        }
    }

    private void readPosition(LongFunction<@Nullable Contents> queues) {
        flags = payload.getByte(at++);
        if (has(EntryWriter.LANE)) {
            Contents contents = queues.apply(next());
            int priority = (int) Objects.checkIndex(next(), PRIORITIES);
            lane = contents == null ? null : contents.lane(priority);
        }
        position += has(EntryWriter.POSITION) ? next() : 1;
    }

    private void add() {
        number += has(EntryWriter.NUMBER) ? next() : 1;
        int bodyBytes = has(EntryWriter.BODY_BYTES) ? (int) next() : -1;
        deadline += has(EntryWriter.DEADLINE) ? next() : 0;
        if (lane == null) {
            return;
        }
        // A position that was given out before names an entry whose message has been copied forward.
        boolean isNew = position >= lane.nextPosition;
        Page page = isNew ? lane.append(position, lane.contents.storage.pages) : lane.find(position);
        if (page != null) {
            long location = has(EntryWriter.COPY) ? Location.copy(number) : Location.event(number);
            long expiry = has(EntryWriter.DEADLINE) ? deadline : Arrival.FOR_EVER;
            lane.contents.describe(page, Page.slotOf(position), location, expiry, bodyBytes);
            page.durable |= Page.bitOf(position);
            page.redelivered |= has(EntryWriter.REDELIVERED) ? Page.bitOf(position) : 0;
            if (isNew) {
                setReady(page, Page.slotOf(position), true);
            }
        }
    }

    private void remove() {
        for (long rest = has(EntryWriter.SLOTS) ? next() : 1; rest != 0 && lane != null; rest &= rest - 1) {
            long at = position + Long.numberOfTrailingZeros(rest);
            Page page = lane.find(at);
            if (page != null) {
                setReady(page, Page.slotOf(at), false);
                lane.remove(page, Page.slotOf(at), lane.contents.storage.pages);
            }
        }
    }

    private void setState() {
        int state = EntryState.of((int) next(), (int) Objects.checkIndex(next(), DEATHS));
        Page page = lane == null ? null : lane.find(position);
        if (page != null) {
            page.lane().contents.storage.pages.setState(page, Page.slotOf(position), state);
            setReady(page, Page.slotOf(position), EntryState.death(state) == 0);
        }
    }

    private void endLane() {
        if (lane != null) {
            lane.nextPosition = Math.max(lane.nextPosition, position);
        }
    }

    private boolean has(int flag) {
        return (flags & flag) != 0;
    }

    private long next() {
        long zigzag = 0;
        for (int shift = 0; ; shift += 7) {
            byte part = payload.getByte(at++);
            zigzag |= (part & 0x7FL) << shift;
            if (part >= 0) {
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
    }
}
