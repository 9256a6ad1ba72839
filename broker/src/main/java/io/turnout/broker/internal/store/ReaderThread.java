package io.turnout.broker.internal.store;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Does the broker's file work, so that the event loop waits for no disk. Reads of the journal go in sweeps: all that were
 * waiting are merged in the journal's order, so interleaved backlogs read each batch once between them, and no reader waits
 * for more than two sweeps. Before the first {@link #poll} and after {@link #stop} no client is served, and a job is done at
 * once by its caller.
 */
final class ReaderThread {
    /** The location of a job that is no part of a sweep. Those are done first, in the order in which they came. */
    static final long AT_ONCE = Long.MIN_VALUE;

    private static final long RETRY_NANOS = 10_000_000;

    /** Belongs to the reader thread from {@link #submit} until {@link #finish}, and otherwise to the loop. */
    abstract static class Job implements Comparable<Job> {
        /** The {@link Location} that it reads next. */
        long location = AT_ONCE;

        private @Nullable Throwable failure;

        /** Works on the reader thread, up to a location at which another job is waiting. Tells whether there is more. */
        abstract boolean step(long untilLocation);

        /** Runs on the loop afterwards, also if a step threw. */
        void finish() {}

        @Override
        public final int compareTo(Job other) {
            return Long.compare(location, other.location);
        }
    }

    private final Runnable wakeLoop;
    private final Handover submitted = new Handover();
    private final Handover done = new Handover();
    private @Nullable Thread thread;
    private boolean hasNews;
    private int unfinished;
    private volatile boolean stopped;
    private volatile boolean retryWanted;
    private volatile boolean retryDue;

    ReaderThread(Runnable wakeLoop) {
        this.wakeLoop = wakeLoop;
    }

    boolean isRunning() {
        return thread != null;
    }

    boolean isIdle() {
        return unfinished == 0;
    }

    void submit(Job job) {
        unfinished++;
        if (thread == null) {
            complete(job);
            finish(job);
        } else {
            submitted.add(job);
            LockSupport.unpark(thread);
        }
    }

    /** Has the thread run a task once all the reads that were submitted before it are done. */
    void afterSweep(Runnable task) {
        Job job = new Job() {
            @Override
            boolean step(long untilLocation) {
                task.run();
                return false;
            }
        };
        job.location = Long.MAX_VALUE;
        submit(job);
    }

    /** Has {@link #poll} report news shortly, for one who was refused something whose return nothing announces. */
    void retrySoon() {
        if (!retryWanted) {
            retryWanted = true;
            LockSupport.unpark(thread);
        }
    }

    /** Finishes the jobs that are done. Tells whether there were any since the last call, or a retry is due. */
    boolean poll() {
        if (thread == null && !stopped) {
            thread = new Thread(this::run, "turnout-reader");
            thread.setDaemon(true);
            thread.start();
        }
        for (Job job = done.poll(); job != null; job = done.poll()) {
            finish(job);
        }
        boolean news = hasNews;
        hasNews = false;
        if (retryDue) {
            retryDue = false;
            return true;
        }
        return news;
    }

    /** Ends the thread once it has done all that was submitted. A later {@link #poll} finishes those jobs. */
    void stop() {
        stopped = true;
        boolean interrupted = false;
        while (thread != null) {
            LockSupport.unpark(thread);
            try {
                thread.join();
                thread = null;
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void finish(Job job) {
        Throwable failure = job.failure;
        job.failure = null;
        unfinished--;
        hasNews = true;
        job.finish();
        if (failure instanceof Error error) {
            throw error;
        } else if (failure instanceof RuntimeException exception) {
            retrySoon(); // this poll's news is cut short
            throw exception;
        }
    }

    private void run() {
        PriorityQueue<Job> sweep = new PriorityQueue<>();
        List<Job> nextSweep = new ArrayList<>();
        while (true) {
            boolean stopping = stopped; // read first, so that all submitted before it is found
            for (Job job = submitted.poll(); job != null; job = submitted.poll()) {
                if (job.location == AT_ONCE) {
                    complete(job);
                    handBack(job);
                } else {
                    nextSweep.add(job);
                }
            }
            if (sweep.isEmpty()) {
                while (!nextSweep.isEmpty()) {
                    sweep.add(nextSweep.remove(nextSweep.size() - 1));
                }
            }
            if (!sweep.isEmpty()) {
                advance(sweep);
            } else if (stopping) {
                return;
            } else {
                rest();
            }
        }
    }

    private void advance(PriorityQueue<Job> sweep) {
        Job job = sweep.remove();
        if (step(job, sweep.isEmpty() ? Long.MAX_VALUE : sweep.element().location)) {
            sweep.add(job);
        } else {
            handBack(job);
        }
    }

    private void rest() {
        if (!retryWanted) {
            LockSupport.park(this);
            return;
        }
        LockSupport.parkNanos(this, RETRY_NANOS);
        if (submitted.isEmpty()) { // or that job's end is news enough
            retryWanted = false;
            retryDue = true;
            wakeLoop.run();
        }
    }

    private void handBack(Job job) {
        done.add(job);
        wakeLoop.run();
    }

    private static void complete(Job job) {
        boolean more = true;
        while (more) {
            more = step(job, Long.MAX_VALUE);
        }
    }

    private static boolean step(Job job, long untilLocation) {
        try {
            return job.step(untilLocation);
        } catch (RuntimeException | Error e) {
            job.failure = e;
            return false;
        }
    }

    /** An unbounded queue between two threads that makes no garbage, and takes no lock while it is empty. */
    private static final class Handover {
        private final ArrayDeque<Job> jobs = new ArrayDeque<>();
        private volatile boolean empty = true;

        boolean isEmpty() {
            return empty;
        }

        synchronized void add(Job job) {
            jobs.add(job);
            empty = false;
        }

        @Nullable
        Job poll() {
            if (empty) {
                return null;
            }
            synchronized (this) {
                empty = jobs.size() == 1;
                return jobs.remove();
            }
        }
    }
}
