package io.turnout.engine.internal.route;

import io.turnout.engine.internal.ring.Ring;
import io.turnout.engine.internal.ring.Unread;
import io.turnout.engine.spi.Destination;
import org.jspecify.annotations.Nullable;

/** Tells a subscription that is closing what is still on its way to its destination. Safe for any thread. */
public final class Intake {
    private final Ring ring;
    private final Target target;
    private final long mark;
    private volatile @Nullable Unread lastCount;

    /** Create this before the destination is bound. */
    public Intake(Ring ring, Destination destination) {
        this.ring = ring;
        target = (Target) destination;
        mark = Unread.mark(ring);
    }

    /** Removes every binding. Events that were routed before still match the destination. */
    public void unbind() {
        target.unbind();
    }

    /** Counts the destination's events after this sequence, those in the spill included. */
    public long countAfter(long sequence) {
        Unread unread = new Unread(ring, target.id, target.bornAt, mark, sequence);
        lastCount = unread;
        return unread.count();
    }

    /** As {@code countAfter(sequence) == 0}, but cheap to ask often. */
    public boolean isEmptyAfter(long sequence) {
        Unread known = lastCount;
        return (known == null || !known.reachesBeyond(sequence)) && countAfter(sequence) == 0;
    }

    /** Tells whether events that were last counted may still be waiting for room in the ring. */
    public boolean waitsInSpill() {
        Unread known = lastCount;
        return known != null && known.waitsInSpill();
    }
}
