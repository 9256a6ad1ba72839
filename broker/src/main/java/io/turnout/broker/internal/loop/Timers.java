package io.turnout.broker.internal.loop;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** Runs tasks at times of the broker's clock. A timer keeps its earliest time, so its task may run early and set it again. */
public final class Timers {
    private static final long NEVER = Long.MAX_VALUE;

    private final SteadyClock clock;
    private final TreeSet<Timer> byTime = new TreeSet<>();
    private final List<Timer> due = new ArrayList<>();
    private long nextMillis = NEVER;
    private long created;

    public Timers(SteadyClock clock) {
        this.clock = clock;
    }

    public Timer newTimer(Runnable task) {
        return new Timer(task);
    }

    public long nextMillis() {
        return nextMillis;
    }

    public void fire() {
        if (nextMillis > clock.millis()) {
            return;
        }
        while (!byTime.isEmpty() && byTime.first().dueMillis <= clock.millis()) {
            due.add(byTime.first());
            byTime.first().cancel();
        }
        nextMillis = byTime.isEmpty() ? NEVER : byTime.first().dueMillis;
        due.forEach(Timer::run);
        due.clear();
    }

    /** One task's place among the timers. Those that are due together run in the order of their creation. */
    public final class Timer implements Comparable<Timer> {
        private final Runnable task;
        private final long serial = created++;
        private long dueMillis = NEVER;

        private Timer(Runnable task) {
            this.task = task;
        }

        public long nowMillis() {
            return clock.millis();
        }

        public void fireBy(long millis) {
            if (millis < dueMillis) {
                cancel();
                dueMillis = millis;
                byTime.add(this);
                nextMillis = Math.min(nextMillis, millis);
            }
        }

        public void cancel() {
            if (dueMillis != NEVER) {
                byTime.remove(this);
                dueMillis = NEVER;
            }
        }

        @Override
        public int compareTo(Timer other) {
            return dueMillis != other.dueMillis
                    ? Long.compare(dueMillis, other.dueMillis)
                    : Long.compare(serial, other.serial);
        }

        private void run() {
            task.run();
        }
    }
}
