package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.loop.Scheduler;
import io.turnout.broker.internal.store.Storage;
import java.util.ArrayDeque;

/** What all queues share in handing out messages: the scheduler, the wait for storage, and the bound on one message's fan-out. */
public final class Dispatcher {
    /** Enough to write a hundred sockets' full buffers, so that a steady fan-out never needs its queues. */
    private static final int FAN_OUT_STEPS = 48 * Scheduler.QUANTUM;

    final Scheduler scheduler;

    private final Storage storage;
    private final ArrayDeque<Consumers> unready = new ArrayDeque<>();
    private final Runnable retry = this::retry;
    private long fanOutSequence = Long.MIN_VALUE;
    private long fanOutEnd;

    public Dispatcher(Storage storage, Scheduler scheduler) {
        this.storage = storage;
        this.scheduler = scheduler;
    }

    /**
     * Tells whether writing this message to sockets has taken long. Its other queues then store it, and deliver it
     * in their own turns, so that what follows it in the ring need not wait.
     */
    boolean isFanOutLong(long sequence) {
        if (sequence != fanOutSequence) {
            fanOutSequence = sequence;
            fanOutEnd = scheduler.steps() + FAN_OUT_STEPS;
        }
        return scheduler.steps() >= fanOutEnd;
    }

    void dispatchWhenReady(Consumers consumers) {
        if (!consumers.awaitsStorage) {
            consumers.awaitsStorage = true;
            if (unready.isEmpty()) {
                storage.whenReady(retry);
            }
            unready.add(consumers);
        }
    }

    private void retry() {
        for (Consumers consumers = unready.poll(); consumers != null; consumers = unready.poll()) {
            consumers.awaitsStorage = false;
            consumers.dispatchAgain();
        }
    }
}
