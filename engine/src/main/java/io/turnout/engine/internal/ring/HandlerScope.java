package io.turnout.engine.internal.ring;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Knows which threads are handling an engine's events. The engine may be waiting for them, so they never wait for it.
 * They do wait for another engine, unless its handlers are waiting for this one.
 */
public final class HandlerScope {
    /** The deliveries that one thread is inside, the innermost last. */
    public static final class Depth {
        private final List<HandlerScope> scopes = new ArrayList<>();
        private int count;

        public void leave() {
            count--;
        }
    }

    private static final ThreadLocal<Depth> DEPTHS = ThreadLocal.withInitial(Depth::new);
    /** Ends a search that has run into a circle of other engines, which they will break themselves. */
    private static final int LONGEST_CHAIN = 8;

    /** The engines in whose rings this one's handlers wait for room. */
    private final List<HandlerScope> awaited = new ArrayList<>();

    public Depth enter() {
        Depth depth = DEPTHS.get();
        if (depth.count == depth.scopes.size()) {
            depth.scopes.add(this);
        } else if (!equals(depth.scopes.get(depth.count))) {
            depth.scopes.set(depth.count, this);
        }
        depth.count++;
        return depth;
    }

    public boolean isInside() {
        Depth depth = DEPTHS.get();
        int at = depth.scopes.indexOf(this);
        return at >= 0 && at < depth.count;
    }

    /** Notes that this thread starts, or stops, waiting for room in this scope's ring. */
    void noteWaiting(boolean waiting) {
        Depth depth = DEPTHS.get();
        for (int i = 0; i < depth.count; i++) {
            depth.scopes.get(i).noteAwaited(this, waiting);
        }
    }

    /** Tells whether this scope's engine is waiting, itself or through others, for the current thread. */
    boolean waitsForCurrentThread() {
        return waitsForCurrentThread(LONGEST_CHAIN);
    }

    private boolean waitsForCurrentThread(int steps) {
        boolean waits = isInside();
        HandlerScope next;
        for (int i = 0; !waits && steps > 0 && (next = awaited(i)) != null; i++) {
            waits = next.waitsForCurrentThread(steps - 1);
        }
        return waits;
    }

    private synchronized void noteAwaited(HandlerScope other, boolean waiting) {
        if (waiting) {
            awaited.add(other);
        } else {
            awaited.remove(other);
        }
    }

    private synchronized @Nullable HandlerScope awaited(int index) {
        return index < awaited.size() ? awaited.get(index) : null;
    }
}
