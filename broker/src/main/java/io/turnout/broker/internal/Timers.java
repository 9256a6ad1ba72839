package io.turnout.broker.internal;

import io.turnout.broker.internal.store.Arrival;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;

/** When each queue next has something to expire. A timer may fire early, and the queue then sets it again. */
final class Timers {
    final AckTimers acks = new AckTimers();

    private final TreeSet<Queue> byTime = new TreeSet<>(
            Comparator.<Queue>comparingLong(queue -> queue.timerMillis).thenComparingLong(queue -> queue.serial));
    private final List<Queue> due = new ArrayList<>();
    private long nextMillis = Arrival.FOR_EVER;
    private long serials;

    long nextSerial() {
        return serials++;
    }

    long nextMillis() {
        return Math.min(nextMillis, acks.nextMillis());
    }

    void fireBy(Queue queue, long millis) {
        if (millis < queue.timerMillis && !queue.isDeleted()) {
            cancel(queue);
            queue.timerMillis = millis;
            byTime.add(queue);
            nextMillis = Math.min(nextMillis, millis);
        }
    }

    void cancel(Queue queue) {
        if (queue.timerMillis != Arrival.FOR_EVER) {
            byTime.remove(queue);
            queue.timerMillis = Arrival.FOR_EVER;
        }
    }

    void fire(long nowMillis) {
        acks.fire(nowMillis);
        if (nextMillis > nowMillis) {
            return;
        }
        while (!byTime.isEmpty() && byTime.first().timerMillis <= nowMillis) {
            due.add(byTime.first());
            cancel(byTime.first());
        }
        nextMillis = byTime.isEmpty() ? Arrival.FOR_EVER : byTime.first().timerMillis;
        due.forEach(Queue::onTimer);
        due.clear();
    }
}
