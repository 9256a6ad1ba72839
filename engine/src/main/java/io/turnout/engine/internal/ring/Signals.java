package io.turnout.engine.internal.ring;

import java.util.concurrent.atomic.AtomicIntegerArray;

/** All the reasons for a publisher to leave its fast path, in one word on a cache line of its own. */
final class Signals {
    /** A reader wants to be woken. */
    static final int SLEEPERS = 1;
    /** Events wait in the spill, and go first. */
    static final int SPILLING = 2;
    /** Unread events hold more memory than allowed. */
    static final int OVER_BUDGET = 4;
    /** Only handlers and inlets may publish. */
    static final int CLOSING = 8;
    /** Nobody may publish. */
    static final int CLOSED = 16;
    /** A thread waits for events and what they cause, so handlers report what they publish. */
    static final int TRACING = 256;

    /** A batch waits for room, which single events would otherwise take slot by slot. */
    static final int RESERVED = 32;

    /** A reader has asked all publishers but inlets to wait. */
    static final int HELD = 64;

    static final int CONGESTED = SPILLING | OVER_BUDGET | RESERVED;

    /** The word lies in the middle of an array, so that nothing else shares its cache line. */
    private static final int WORD = 16;

    private final AtomicIntegerArray padded = new AtomicIntegerArray(2 * WORD);

    int get() {
        return padded.get(WORD);
    }

    /** As {@link #get}, for a hint that orders nothing. */
    int peek() {
        return padded.getOpaque(WORD);
    }

    boolean any(int mask) {
        return (get() & mask) != 0;
    }

    /** Raises or lowers a signal, and returns whether that changed it. */
    boolean set(int signal, boolean raised) {
        while (true) {
            int old = get();
            int changed = raised ? old | signal : old & ~signal;
            if (changed == old || padded.compareAndSet(WORD, old, changed)) {
                return changed != old;
            }
        }
    }
}
