package io.turnout.engine.internal.ring;

import io.turnout.engine.spi.HandlerScope;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.LongArrayQueue;
import org.agrona.collections.LongHashSet;

/**
 * Follows which events were published while handling which, so that a thread can wait for some events and all that they
 * cause while other publishers carry on. It follows nothing unless a {@link Trace} is open. Guarded by the ring.
 *
 * <p>An event in the spill has no sequence yet, and is known by its spill number, counted from 1.
 */
public final class Causes {
    private final Ring ring;
    private final List<Trace> traces = new ArrayList<>();
    private final ThreadLocal<long[]> lastSpilledByThread = ThreadLocal.withInitial(() -> new long[1]);
    private volatile long spilled;
    private volatile long unspilled;

    Causes(Ring ring) {
        this.ring = ring;
    }

    /** Starts to follow all that has been published so far. */
    public Trace trace() {
        synchronized (ring) {
            // First: a publisher either sees the signal, or has claimed a sequence that the trace starts with.
            ring.signals.set(Signals.TRACING, true);
            Trace trace = new Trace();
            traces.add(trace);
            return trace;
        }
    }

    /** Returns the spill number of the last event that any thread has spilled, or 0. */
    public long lastSpilled() {
        return spilled;
    }

    /** Returns the spill number of the last event that this thread has spilled, or 0. */
    public long lastSpilledByThisThread() {
        return lastSpilledByThread.get()[0];
    }

    /** Tells whether the event with this spill number has yet to get its sequence. */
    public boolean isInSpill(long spillNumber) {
        return spillNumber > unspilled;
    }

    /** For the publisher's thread, before any reader can see the events. */
    void onSequenced(long lastSequence, int count) {
        long cause = cause();
        if (cause != HandlerScope.NO_EVENT) {
            synchronized (ring) {
                for (int i = 0; i < traces.size(); i++) {
                    Trace trace = traces.get(i);
                    for (int back = 0; back < count && trace.covers(cause); back++) {
                        trace.add(lastSequence - back);
                    }
                }
            }
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // under the ring's monitor
    void onSpilled() {
        lastSpilledByThread.get()[0] = ++spilled;
        for (int i = 0; i < traces.size(); i++) {
            Trace trace = traces.get(i);
            if (trace.covers(cause())) {
                trace.causedInSpill.addLong(spilled);
                trace.lastSpillNumber = spilled;
            }
        }
    }

    /** Call before any reader can see the event. */
    void onUnspilled(long sequence) {
        long number = unspilled + 1;
        for (int i = 0; i < traces.size(); i++) {
            Trace trace = traces.get(i);
            if (number <= trace.spilledAtStart) {
                trace.add(sequence);
            } else if (trace.causedInSpill.peekLong() == number) {
                trace.causedInSpill.pollLong();
                trace.add(sequence);
            }
        }
        unspilled = number;
    }

    private long cause() {
        long live = ring.handlers().sequenceBeingHandled();
        return live != HandlerScope.NO_EVENT ? live : ring.followers().sequenceBeingHandled();
    }

    /** The events that were published before some moment, and all that their handlers have published in turn. */
    public final class Trace implements AutoCloseable {
        private final long sequenceAtStart = ring.lastSequence();
        private final long spilledAtStart = spilled;
        private final LongHashSet caused = new LongHashSet();
        private final LongArrayQueue causedInSpill = new LongArrayQueue();
        private volatile long lastSequence = sequenceAtStart;
        private volatile long lastSpillNumber = spilledAtStart;

        private Trace() {}

        /** Returns the highest sequence among the events. Ask {@link #waitsInSpill} first. */
        public long lastSequence() {
            return lastSequence;
        }

        /** Tells whether any of the events has yet to get its sequence. */
        public boolean waitsInSpill() {
            return isInSpill(lastSpillNumber);
        }

        /** Forgets the events up to this sequence, which have been handled and so cause no more. */
        public void forgetUpTo(long sequence) {
            synchronized (ring) {
                caused.removeIfLong(each -> each <= sequence);
            }
        }

        @Override
        public void close() {
            synchronized (ring) {
                traces.remove(this);
                ring.signals.set(Signals.TRACING, !traces.isEmpty());
            }
        }

        private boolean covers(long sequence) {
            return sequence != HandlerScope.NO_EVENT && (sequence <= sequenceAtStart || caused.contains(sequence));
        }

        private void add(long sequence) {
            caused.add(sequence);
            lastSequence = Math.max(lastSequence, sequence);
        }
    }
}
