package io.turnout.broker.internal.loop;

import java.util.ArrayDeque;

/**
 * Shares the event loop among tasks by deficit round robin. Each task that is awake gets a quantum of steps in its turn, and what it
 * overspends comes out of its next ones. The loop owns it, so a task is woken from the loop's thread only.
 */
public final class Scheduler {
    public static final int QUANTUM = 1024;

    /** What one turn of the loop spends on tasks before it looks at the sockets again. */
    private static final int TURN_STEPS = 16 * QUANTUM;

    private final ArrayDeque<Task> awake = new ArrayDeque<>();
    private final TimeSlice slice = new TimeSlice();

    public Task newTask(Work work) {
        return new Task(work);
    }

    public boolean hasWork() {
        return !awake.isEmpty();
    }

    /** Gives each task that is awake a slice, as far as one turn goes. Tells whether any was. */
    public boolean run() {
        int count = awake.size();
        long spent = 0;
        for (int i = 0; i < count && spent < TURN_STEPS; i++) {
            spent += awake.remove().run();
        }
        return count > 0;
    }

    /** One piece of work's place in the round. Waking and running it allocate nothing. */
    public final class Task {
        private final Work work;
        private long balance;
        private boolean isAwake;

        private Task(Work work) {
            this.work = work;
        }

        /** Has the work run soon, and never inside this call. */
        public void wake() {
            if (!isAwake) {
                isAwake = true;
                awake.add(this);
            }
        }

        /**
         * Wakes the task for work that a publisher has caused, and adds that to its next slice. Publishers are charged for it, so
         * however many there are, they cannot outrun the task.
         */
        public void wakeFor(long steps) {
            balance += steps;
            wake();
        }

        private long run() {
            isAwake = false;
            long allowed = balance + QUANTUM;
            balance = 0;
            slice.reset(allowed);
            if (allowed <= 0 || work.run(slice)) {
                wake();
            }
            balance += Math.min(0, slice.left());
            return allowed - slice.left();
        }
    }
}
