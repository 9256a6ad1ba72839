package io.turnout.broker.internal.loop;

import java.util.ArrayDeque;

/**
 * Shares the event loop among tasks by deficit round robin. Each task that is awake gets a quantum of steps in its turn, and what it
 * overspends comes out of its next ones. A task that has just been woken goes ahead of those that have had a slice and want more,
 * so a light client does not wait for a round of heavy work. The loop owns it, so a task is woken from the loop's thread only.
 */
public final class Scheduler {
    public static final int QUANTUM = 1024;

    /** A client's input and long operations get more, since large batches are what makes writes to sockets cheap. */
    public static final int CLIENT_QUANTUM = 32 * QUANTUM;

    /** What it costs to run a task at all. */
    private static final int RUN_STEPS = 8;

    private final TimeSlice slice = new TimeSlice();
    private final Round work = new Round(8 * QUANTUM);
    /** Whoever starts a socket's output is charged for the write, so this keeps pace. It bounds only what nobody was charged for. */
    private final Round output = new Round(32 * QUANTUM);

    private final ArrayDeque<Task> retrying = new ArrayDeque<>();

    public Task newTask(Work job) {
        return new Task(work, job, QUANTUM);
    }

    /** Returns a task that decodes a client's input. Wake it with {@link Task#wakeBehind}, so that it never runs inside another. */
    public Task newClientTask(Work job) {
        return new Task(work, job, CLIENT_QUANTUM);
    }

    /** Returns a task that writes to a socket. Those run last in a turn, so that each write carries all that the turn made. */
    public Task newOutputTask(Work job) {
        return new Task(output, job, QUANTUM);
    }

    /** Returns the slice of whichever task is running, for code that is charged to its caller. */
    public TimeSlice slice() {
        return slice;
    }

    /** Returns how many steps have been taken so far. */
    public long steps() {
        return slice.now;
    }

    public boolean hasWork() {
        return work.hasWork() || output.hasWork();
    }

    public boolean hasWoken() {
        return !work.woken.isEmpty();
    }

    /** Tells whether a task waits for something that gives no signal, so that the loop should only nap. */
    public boolean hasRetries() {
        return !retrying.isEmpty();
    }

    /** Gives the tasks that wanted more their next slices, as far as one turn goes. Tells whether there were any. */
    public boolean runBusy() {
        boolean any = !work.busy.isEmpty();
        while (!retrying.isEmpty()) {
            Task task = retrying.remove();
            task.isRetrying = false;
            task.wakeBehind();
        }
        work.runBusy();
        return any;
    }

    /** Gives the tasks that have just been woken their first slices, as far as one turn goes. Tells whether there were any. */
    public boolean runWoken() {
        return work.runWoken();
    }

    public void runOutput() {
        output.runBusy();
        output.runWoken();
    }

    /** Gives a job its first slice inside the caller's, which pays for it. Most jobs end in that one. Returns whether it has more. */
    public boolean start(Work job) {
        return runWithin(job, 8 * QUANTUM);
    }

    /** Does others' work, which the caller needs done first. That costs the caller no more than a quantum. */
    public void runForOthers(Runnable job) {
        long start = slice.now;
        job.run();
        slice.end += Math.max(0, slice.now - start - QUANTUM);
    }

    private boolean runWithin(Work job, long steps) {
        long callersEnd = slice.end;
        slice.end = slice.now + steps;
        try {
            return job.run(slice);
        } finally {
            slice.end = callersEnd;
        }
    }

    /** The tasks that are awake. */
    private static final class Round {
        final ArrayDeque<Task> woken = new ArrayDeque<>();
        final ArrayDeque<Task> busy = new ArrayDeque<>();

        /** What one pass over a line may spend before the loop goes on to its sockets. */
        private final int passSteps;

        Round(int passSteps) {
            this.passSteps = passSteps;
        }

        boolean hasWork() {
            return !woken.isEmpty() || !busy.isEmpty();
        }

        void runBusy() {
            long spent = 0;
            for (int count = busy.size(); count > 0 && spent < 2L * passSteps; count--) {
                spent += busy.remove().run();
            }
        }

        /** One fan-out can wake thousands. Any other task lies before or after them, so the line is served from both ends. */
        boolean runWoken() {
            if (woken.isEmpty()) {
                return false;
            }
            for (long spent = 0; spent < passSteps && !woken.isEmpty(); ) {
                spent += woken.removeFirst().run();
            }
            for (long spent = 0; spent < passSteps && !woken.isEmpty(); ) {
                spent += woken.removeLast().run();
            }
            while (!woken.isEmpty()) {
                busy.add(woken.remove());
            }
            return true;
        }
    }

    /** One piece of work's place in the round. Waking and running it allocate nothing. */
    public final class Task {
        private final Round round;
        private final Work job;
        private final int quantum;
        /** Steps that others have paid for, less those that were overspent. */
        private long balance;

        private boolean isAwake;
        private boolean isRetrying;
        private boolean wasWokenAgain;

        private Task(Round round, Work job, int quantum) {
            this.round = round;
            this.job = job;
            this.quantum = quantum;
        }

        /** Has the work run soon, and never inside this call. */
        public void wake() {
            join(round.woken);
        }

        /** Has the work run after that of the tasks that are awake. */
        public void wakeBehind() {
            join(round.busy);
        }

        /**
         * Wakes the task for work that a publisher has caused, and adds that to its next slice. Publishers are charged for it, so
         * however many there are, they cannot outrun the task.
         */
        public void wakeFor(long steps) {
            balance += steps;
            wake();
        }

        /** Has the work run in the next turn, which may come after a nap. */
        public void retry() {
            if (!isRetrying) {
                isRetrying = true;
                retrying.add(this);
            }
        }

        /** Runs the work now, unless the task is already waiting for its turn. */
        public void runUnlessAwake() {
            if (!isAwake) {
                isAwake = true;
                run();
            }
        }

        private void join(ArrayDeque<Task> line) {
            wasWokenAgain = true;
            if (!isAwake) {
                isAwake = true;
                line.add(this);
            }
        }

        /** Returns the steps that it took beyond those that were paid for. */
        private long run() {
            long paid = Math.max(0, balance);
            long allowed = balance + quantum;
            long callersEnd = slice.end;
            long start = slice.now;
            balance = 0;
            wasWokenAgain = false;
            slice.end = start + allowed;
            try {
                if (allowed <= 0 || job.run(slice) || wasWokenAgain) {
                    balance += Math.min(0, slice.end - slice.now);
                    wasWokenAgain = true;
                }
            } finally {
                slice.end = callersEnd;
                isAwake = wasWokenAgain;
                if (isAwake) {
                    round.busy.add(this);
                }
            }
            return RUN_STEPS + Math.max(0, slice.now - start - paid);
        }
    }
}
