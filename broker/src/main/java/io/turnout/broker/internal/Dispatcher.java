package io.turnout.broker.internal;

import java.util.ArrayDeque;

/** Work that is put off to a safe point of the turn, each piece listed once. */
final class Dispatcher {
    /** The share of a turn that backlogs get. Reading them back can be slow, and must not hold other clients up. */
    private static final long BACKLOG_NANOS = 250_000;
    /** Somewhat more than it takes to read a small message back. */
    private static final long BACKLOG_NANOS_PER_ARRIVAL = 500;

    private final ArrayDeque<Queue> queues = new ArrayDeque<>();
    private final Backlogs backlogs = new Backlogs();
    private final ArrayDeque<Queue> unwritten = new ArrayDeque<>();
    private final ArrayDeque<BrokerClient> resumed = new ArrayDeque<>();
    private final ArrayDeque<Confirms> confirming = new ArrayDeque<>();
    private final ArrayDeque<AckTimer> dueTimers = new ArrayDeque<>();
    private long backlogNanos = BACKLOG_NANOS;
    private boolean hasFreshConfirms;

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
            unwritten.add(queue);
        }
    }

    void resumeSoon(BrokerClient client) {
        resumed.add(client);
    }

    void reportSoon(Confirms confirms) {
        hasFreshConfirms = true;
        if (!confirms.awaitsReport) {
            confirms.awaitsReport = true;
            confirming.add(confirms);
        }
    }

    /** Has the timer checked when confirms are next reported, which is between its session's calls. */
    void checkSoon(AckTimer timer) {
        dueTimers.add(timer);
    }

    boolean hasWork() {
        return !queues.isEmpty()
                || !backlogs.isEmpty()
                || !resumed.isEmpty()
                || !dueTimers.isEmpty()
                || hasFreshConfirms;
    }

    boolean hasUnreportedConfirms() {
        return !confirming.isEmpty();
    }

    /** Has the queues that waited for the journal try again. */
    void retryUnwritten() {
        for (Queue queue = unwritten.poll(); queue != null; queue = unwritten.poll()) {
            queue.awaitsJournal = false;
            queue.consumers.wakeIdle();
            dispatchSoon(queue);
        }
    }

    /** Gives each queue that has work in memory one round, and tells whether there was any. */
    boolean dispatch() {
        for (BrokerClient client = resumed.poll(); client != null; client = resumed.poll()) {
            if (client.isWritable()) {
                client.unwritable.release();
            }
        }
        int count = queues.size();
        for (int i = 0; i < count; i++) {
            serve(queues.remove());
        }
        return count > 0;
    }

    /** Gives the queues that read from the journal their share of the turn, and tells whether there were any. */
    boolean dispatchBacklogs() {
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

    void reportConfirms() {
        hasFreshConfirms = false;
        for (int count = confirming.size(); count > 0; count--) {
            Confirms confirms = confirming.remove();
            confirms.awaitsReport = false;
            if (confirms.report() && !confirms.awaitsReport) {
                confirms.awaitsReport = true;
                confirming.add(confirms);
            }
        }
        for (AckTimer timer = dueTimers.poll(); timer != null; timer = dueTimers.poll()) {
            timer.check();
        }
    }

    private static void serve(Queue queue) {
        queue.awaitsDispatch = false;
        queue.dispatch();
    }
}
