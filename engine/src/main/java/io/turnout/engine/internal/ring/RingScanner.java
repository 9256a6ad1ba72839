package io.turnout.engine.internal.ring;

import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.HandlerScope;
import io.turnout.engine.spi.ViewRotation;
import java.lang.invoke.VarHandle;
import java.util.function.LongSupplier;

/** Reads the ring in batches for one thread, and shows each event in place. */
public abstract class RingScanner {
    private final Ring ring;
    private final Cursor cursor;
    private final ViewRotation views;
    private final LongSupplier currentSequence = this::currentSequence;
    private long index;
    private long batchEnd;

    // The event being read.
    private byte[] bytes = {};
    private int offset;
    private long counts;

    protected RingScanner(Ring ring, ViewRotation views, Runnable wake) {
        this.ring = ring;
        this.views = views;
        cursor = ring.openCursor(wake);
        index = cursor.passed.get();
    }

    /** Takes the current event, which {@link #view} shows. */
    protected abstract void onEvent();

    /** Runs after a batch's last event, while the batch still counts as unread. */
    protected void onBatchEnd() {}

    /** Reads up to {@code limit} events and returns how many. */
    protected final int scan(int limit) {
        long before = index;
        // This reads the slots' own flags, never the publishers' counter, whose cache line they need.
        batchEnd = ring.sequencer.getHighestPublishedSequence(before + 1, before + Math.min(limit, ring.size()));
        if (batchEnd <= before) {
            return 0;
        }
        HandlerScope.Depth depth = ring.handlers().enter(currentSequence);
        try {
            index = Math.max(before, Math.min(batchEnd, cursor.openedAt));
            while (index < batchEnd) {
                if (moveTo(++index)) {
                    onEvent();
                }
            }
            onBatchEnd();
        } finally {
            depth.leave();
            views.expire();
            cursor.passed.setVolatile(index);
            if (ring.signals.any(Signals.SPILLING)) {
                ring.relieve();
            }
        }
        return (int) (index - before);
    }

    /** From {@link #onEvent}: ends the batch, and leaves the current event unread. */
    protected final void stopBeforeThisEvent() {
        batchEnd = --index;
    }

    /** Stops holding the ring, until {@link #resumeAfter}. */
    protected final void suspend() {
        cursor.passed.set(Cursor.SUSPENDED);
    }

    /** Moves to an index that some other reader has yet to pass. */
    public final void resumeAfter(long passed) {
        ring.moveCursor(cursor, passed);
        index = passed;
    }

    /** Runs the action with each later event of this batch as the current one. It must not call {@link #view}. */
    protected final void lookAhead(Runnable action) {
        long current = index;
        while (index < batchEnd) {
            if (moveTo(++index)) {
                action.run();
            }
        }
        index = current;
        moveTo(current);
    }

    /** Between batches: takes one event that is in the ring and unread, and leaves it unread. */
    protected final void visit(long sequence) {
        long current = index;
        index = sequence - ring.sequenceOf(0);
        try {
            if (moveTo(index)) {
                onEvent();
            }
        } finally {
            index = current;
            views.expire();
        }
    }

    protected final EventView view() {
        Origin origin = origin();
        int flags = Layout.flags(counts);
        long lengths = Layout.getLong(bytes, offset + Layout.LENGTHS);
        int keyOffset = offset + Layout.headerBytes(flags) + count() * Integer.BYTES;
        int propertiesOffset = keyOffset + Layout.keyLength(counts);
        long recorded = Layout.getLong(bytes, offset + Layout.RECORDED_TIME);
        boolean supplied = (flags & EventFlags.SUPPLIED_TIME) != 0;
        EventView view = views.next();
        view.wrap(
                bytes,
                keyOffset,
                Layout.keyLength(counts),
                propertiesOffset,
                (int) lengths,
                propertiesOffset + (int) lengths,
                (int) (lengths >>> 32));
        view.stamp(
                ring.sequenceOf(index),
                recorded,
                supplied ? Layout.getLong(bytes, offset + Layout.SUPPLIED_TIME) : recorded,
                flags & ~Layout.EXTENDED);
        view.source(origin.virtualHost(), origin.exchange(), origin.id());
        return view;
    }

    protected final long index() {
        return index;
    }

    protected final long batchEnd() {
        return batchEnd;
    }

    /** Returns the number of the current event's matches. */
    public final int count() {
        return Layout.matchCount(counts);
    }

    protected final int match(int number) {
        return Layout.getInt(bytes, offset + Layout.headerBytes(Layout.flags(counts)) + number * Integer.BYTES);
    }

    protected final long routingVersion() {
        return Layout.getLong(bytes, offset + Layout.VERSION);
    }

    public final long tag() {
        return (Layout.flags(counts) & Layout.EXTENDED) == 0 ? 0 : Layout.getLong(bytes, offset + Layout.TAG);
    }

    public final boolean isExchangeDeleted() {
        return origin().isDeleted();
    }

    public final long position() {
        return ring.sequenceOf(Math.max(cursor.passed.get(), cursor.openedAt));
    }

    public final boolean hasBacklog() {
        return ring.sequencer.getCursor() > cursor.passed.get();
    }

    public final boolean wakeOnNextEvent() {
        cursor.wantsWaking.set(true);
        ring.signals.set(Signals.SLEEPERS, true);
        VarHandle.fullFence();
        if (hasBacklog()) {
            cursor.wantsWaking.set(false);
            return false;
        }
        return true;
    }

    public final void holdPublishers(boolean held) {
        ring.hold(cursor, held);
    }

    public final void close() {
        ring.closeCursor(cursor);
    }

    private long currentSequence() {
        return ring.sequenceOf(index);
    }

    private Origin origin() {
        return ring.chunks.byId(Layout.chunkId(ring.placeAt(index))).origins[Layout.originIndex(counts)];
    }

    private boolean moveTo(long target) {
        int place = ring.placeAt(target);
        if (place == Ring.VOID) {
            return false;
        }
        byte[] chunkBytes = ring.chunks.byId(Layout.chunkId(place)).bytes;
        if (bytes != chunkBytes) { // storing a reference costs a garbage collector's barrier
            bytes = chunkBytes;
        }
        offset = Layout.offset(place);
        counts = Layout.getLong(chunkBytes, offset + Layout.COUNTS);
        return true;
    }
}
