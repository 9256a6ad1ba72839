package io.turnout.engine.internal.ring;

import com.lmax.disruptor.Sequence;
import java.util.concurrent.atomic.AtomicBoolean;

/** The part of a reader that publishers see: how far it has come, and how to wake it. */
final class Cursor {
    static final long SUSPENDED = Long.MAX_VALUE / 2;

    final Sequence passed;
    /** Events up to here were published before the reader opened. */
    volatile long openedAt;

    /** Guarded by the ring. */
    boolean holdsPublishers;

    final AtomicBoolean wantsWaking = new AtomicBoolean();
    private final Runnable wake;

    Cursor(long passed, long openedAt, Runnable wake) {
        this.passed = new Sequence(passed);
        this.openedAt = openedAt;
        this.wake = wake;
    }

    void wakeIfAsked() {
        if (wantsWaking.get() && wantsWaking.getAndSet(false)) {
            wake.run();
        }
    }
}
