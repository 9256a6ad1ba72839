package io.turnout.broker.internal.loop;

import java.util.ArrayDeque;
import java.util.TreeSet;

/** Runs tasks at times of the broker's clock. A timer keeps its earliest time, so its task may run early and set it again. */
public final class Timers {
    private static final long NEVER = Long.MAX_VALUE;

    private static final int FIRING_STEPS = 4;

    private final SteadyClock clock;
    private final Scheduler.Task firing;
    private final TreeSet<Timer> byTime = new TreeSet<>();
    private final ArrayDeque<Timer> due = new ArrayDeque<>();
    private long nextMillis = NEVER;
    private long created;

    public Timers(SteadyClock clock, Scheduler scheduler) {
        this.clock = clock;
        firing = scheduler.newTask(this::fire);
    }

    public Timer newTimer(Runnable task) {
        return new Timer(task);
    }

    public long nextMillis() {
        return nextMillis;
    }

    /** Has the scheduler run the timers that are due. */
    public void check() {
        if (nextMillis <= clock.millis()) {
            firing.wake();
        }
    }

    /** Those that are due are taken out first, since one may set itself again for a time that has passed. */
    private boolean fire(TimeSlice slice) {
        if (due.isEmpty()) {
            while (!byTime.isEmpty() && byTime.first().dueMillis <= clock.millis() && due.size() < Scheduler.QUANTUM) {
                due.add(byTime.first());
                byTime.first().cancel();
            }
            nextMillis = byTime.isEmpty() ? NEVER : byTime.first().dueMillis;
        }
        while (!due.isEmpty() && slice.take(FIRING_STEPS)) {
            due.remove().task.run();
        }
        return !due.isEmpty();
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
    }
}
