package io.turnout.engine.internal.publish;

import io.turnout.engine.Batch;
import io.turnout.engine.internal.ring.Ring;
import io.turnout.engine.internal.ring.RingWriter;
import io.turnout.engine.internal.route.Topology;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.function.Supplier;
import org.agrona.collections.Object2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Lends senders for the length of a publish, draft or batch, and shares one {@link Staging} among its threads. Nothing
 * waits for the ring while it holds this monitor, so handlers may take it, and it pins no carrier for long.
 */
final class SenderPool {
    private static final int MOST_IDLE = 16;
    private static final int FIRST_SWEEP = 64;

    private final Ring ring;
    private final Topology topology;
    private final Supplier<Staging> stagings;
    private final ArrayDeque<Sender> idle = new ArrayDeque<>();
    private final Object2ObjectHashMap<Thread, Sender> lent = new Object2ObjectHashMap<>();
    private int nextSweep = FIRST_SWEEP;
    private @Nullable Staging staging;
    private @Nullable Thread lastUser;

    SenderPool(Ring ring, Topology topology, Supplier<Staging> stagings) {
        this.ring = ring;
        this.topology = topology;
        this.stagings = stagings;
    }

    synchronized @Nullable Sender find(Thread thread) {
        return lent.get(thread);
    }

    synchronized Sender borrow(Thread thread) {
        Sender sender = lent.get(thread);
        if (sender == null) {
            if (lent.size() >= nextSweep) {
                takeBackFromEndedThreads();
            }
            sender = idle.isEmpty()
                    ? Sender.pooled(topology, RingWriter.pooled(ring), this, ring.batchBudget())
                    : idle.pop();
            sender.thread = thread;
            lent.put(thread, sender);
            noteUser();
        }
        return sender;
    }

    synchronized void giveBack(Sender sender) {
        lent.remove(sender.thread);
        sender.thread = null;
        if (idle.size() < MOST_IDLE) {
            idle.push(sender);
        } else {
            sender.release();
        }
    }

    /** Returns the shared staging area. Hold this pool's monitor for as long as it is used. */
    Staging staging() {
        noteUser();
        if (staging == null) {
            staging = stagings.get();
        }
        return staging;
    }

    /** Gives up what ended threads have used, and returns whether there was any. */
    synchronized boolean sweep() {
        boolean anyEnded = takeBackFromEndedThreads();
        if (lastUser == null || lastUser.isAlive()) {
            return anyEnded;
        }
        lastUser = null;
        staging = null;
        while (!idle.isEmpty()) {
            idle.pop().release();
        }
        lent.compact();
        return true;
    }

    synchronized long heldEvents() {
        long held = 0;
        for (Sender sender : lent.values()) {
            held += sender.heldEvents();
        }
        return held;
    }

    synchronized boolean holdsEventsOf(Batch batch) {
        for (Sender sender : lent.values()) {
            if (sender.holdsEventsOf(batch)) {
                return true;
            }
        }
        return false;
    }

    private void noteUser() {
        if (!Thread.currentThread().equals(lastUser)) { // storing a reference costs a garbage collector's barrier
            lastUser = Thread.currentThread();
        }
    }

    private boolean takeBackFromEndedThreads() {
        int before = lent.size();
        for (Iterator<Sender> senders = lent.values().iterator(); senders.hasNext(); ) {
            Sender sender = senders.next();
            if (sender.thread != null && !sender.thread.isAlive() && sender.sendAbandoned()) {
                senders.remove();
                sender.release();
            }
        }
        nextSweep = Math.max(FIRST_SWEEP, 2 * lent.size());
        return lent.size() < before;
    }
}
