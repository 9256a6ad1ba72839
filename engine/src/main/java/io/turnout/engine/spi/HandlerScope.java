package io.turnout.engine.spi;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;
import org.jspecify.annotations.Nullable;

/**
 * Knows which threads are handling an engine's events. The engine may be waiting for them, so they never wait for it.
 * They do wait for another engine, unless its handlers are waiting for this one.
 */
public final class HandlerScope {
    /** The deliveries that one thread is inside, the innermost last. */
    public static final class Depth {
        private final List<HandlerScope> scopes = new ArrayList<>();
        private final List<LongSupplier> events = new ArrayList<>();
        private int count;

        public void leave() {
            events.set(--count, NONE); // or the thread would keep a closed engine from being collected
        }
    }

    public static final long NO_EVENT = -1;

    @SuppressWarnings("UnnecessaryLambda") // it is used in two places
    private static final LongSupplier NONE = () -> NO_EVENT;

    private static final ThreadLocal<Depth> DEPTHS = ThreadLocal.withInitial(Depth::new);
    /** Ends a search that has run into a circle of other engines, which they will break themselves. */
    private static final int LONGEST_CHAIN = 8;

    /** The engines for which this one's handlers wait. */
    private final List<HandlerScope> awaited = new ArrayList<>();

    /** Tells whether this thread is inside any scope: that of an engine, or of a journal's replays. */
    public static boolean isInsideAny() {
        return DEPTHS.get().count > 0;
    }

    /** Enters for a callback that handles no event. */
    public Depth enter() {
        return enter(NONE);
    }

    /** Enters for a run of events. The supplier gives, on this thread, the sequence of the one being handled. */
    public Depth enter(LongSupplier event) {
        Depth depth = DEPTHS.get();
        if (depth.count == depth.scopes.size()) {
            depth.scopes.add(this);
            depth.events.add(event);
        } else if (!equals(depth.scopes.get(depth.count))) {
            depth.scopes.set(depth.count, this);
        }
        depth.events.set(depth.count++, event);
        return depth;
    }

    public boolean isInside() {
        Depth depth = DEPTHS.get();
        int at = depth.scopes.indexOf(this);
        return at >= 0 && at < depth.count;
    }

    /**
     * Waits until the condition holds, and returns true. It gives up if the engine is waiting for this very thread, and
     * on an interrupt. A caller that was interrupted before it came here, as in a finally block, still waits.
     */
    public boolean await(BooleanSupplier condition) {
        boolean interrupted = Thread.interrupted();
        noteWaiting(true);
        try {
            for (IdleStrategy backoff = new BackoffIdleStrategy(); !condition.getAsBoolean(); backoff.idle()) {
                if (waitsForCurrentThread() || Thread.currentThread().isInterrupted()) {
                    return false;
                }
            }
            return true;
        } finally {
            noteWaiting(false);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Returns the sequence of this engine's event that this thread is handling, or {@link #NO_EVENT}. */
    public long sequenceBeingHandled() {
        Depth depth = DEPTHS.get();
        int at = depth.scopes.indexOf(this);
        return at >= 0 && at < depth.count ? depth.events.get(at).getAsLong() : NO_EVENT;
    }

    /** Notes that this thread starts, or stops, waiting for this scope's engine. */
    public void noteWaiting(boolean waiting) {
        Depth depth = DEPTHS.get();
        for (int i = 0; i < depth.count; i++) {
            if (!equals(depth.scopes.get(i))) {
                depth.scopes.get(i).noteAwaited(this, waiting);
            }
        }
    }

    /** Tells whether this scope's engine is waiting, itself or through others, for the current thread. */
    public boolean waitsForCurrentThread() {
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
