package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.store.Storage;
import java.util.ArrayDeque;

/** The queues that have messages to hand out at the next safe point of the turn, each listed once. */
public final class Dispatcher {
    /** The share of a turn that backlogs get. Reading them back can be slow, and must not hold other clients up. */
    private static final long BACKLOG_NANOS = 250_000;
    /** Somewhat more than it takes to read a small message back. */
    private static final long BACKLOG_NANOS_PER_ARRIVAL = 500;

    private final ArrayDeque<Queue> queues = new ArrayDeque<>();
    private final Backlogs backlogs = new Backlogs();
    private final ArrayDeque<Queue> unwritten = new ArrayDeque<>();

    private final Runnable retry = this::retryUnwritten;
    private final Storage storage;
    private long backlogNanos = BACKLOG_NANOS;

    public Dispatcher(Storage storage) {
        this.storage = storage;
    }

    void dispatchSoon(Queue queue) {
        if (!queue.awaitsDispatch) {
            queue.awaitsDispatch = true;
            if (queue.consumers.areReadingJournal()) {
                backlogs.add(queue);
            } else {
                queues.add(queue);
            }
        }
    }

    void lengthenBacklogsShare() {
        backlogNanos += BACKLOG_NANOS_PER_ARRIVAL;
    }

    void dispatchWhenWritten(Queue queue) {
        if (!queue.awaitsJournal) {
            queue.awaitsJournal = true;
            if (unwritten.isEmpty()) {
                storage.whenReady(retry);
            }
            unwritten.add(queue);
        }
    }

    public boolean hasWork() {
        return !queues.isEmpty() || !backlogs.isEmpty();
    }

    /** Has the queues that waited for the journal try again. */
    private void retryUnwritten() {
        for (Queue queue = unwritten.poll(); queue != null; queue = unwritten.poll()) {
            queue.awaitsJournal = false;
            queue.consumers.wakeIdle();
            dispatchSoon(queue);
        }
    }

    /** Gives each queue that has work in memory one round, and tells whether there was any. */
    public boolean dispatch() {

        int count = queues.size();
        for (int i = 0; i < count; i++) {
            serve(queues.remove());
        }
        return count > 0;
    }

    /** Gives the queues that read from the journal their share of the turn, and tells whether there were any. */
    public boolean dispatchBacklogs() {
        long share = backlogNanos;
        backlogNanos = BACKLOG_NANOS;
        if (backlogs.isEmpty()) {
            return false;
        }
        long start = System.nanoTime();
        do {
            serve(backlogs.remove());
        } while (!backlogs.isEmpty() && System.nanoTime() - start < share);
        return true;
    }

    private static void serve(Queue queue) {
        queue.awaitsDispatch = false;
        queue.dispatch();
    }
}
