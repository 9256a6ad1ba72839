package io.turnout.engine.spi;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A daemon thread that repeats tasks. A scheduled executor would do the same, but makes garbage each time that it waits. */
public final class Chores implements AutoCloseable {
    private static final long JOIN_MILLIS = 1000;

    private static final class Chore {
        final Runnable task;
        final long intervalNanos;
        long lastRun;

        Chore(Runnable task, long intervalNanos) {
            this.task = task;
            this.intervalNanos = intervalNanos;
            lastRun = System.nanoTime() - intervalNanos;
        }
    }

    private final List<Chore> chores = new ArrayList<>();
    private final Thread thread;
    private volatile boolean closed;

    public Chores(String threadName) {
        thread = new Thread(this::run, threadName);
        thread.setDaemon(true);
    }

    /** Adds a task before the start. It first runs at once, so that its classes are not loaded later, amid traffic. */
    public Chores every(Duration interval, Runnable task) {
        chores.add(new Chore(task, Math.min(Long.MAX_VALUE / 2, TimeUnit.NANOSECONDS.convert(interval))));
        return this;
    }

    public Chores start() {
        thread.start();
        return this;
    }

    /** Ends the thread, and gives a task that is running a second to finish. */
    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
        try {
            thread.join(JOIN_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        while (!closed) {
            long wait = Long.MAX_VALUE;
            for (int i = 0; i < chores.size(); i++) {
                wait = Math.min(wait, runIfDue(chores.get(i)));
            }
            Thread.interrupted(); // with the flag set, parking would return at once
            if (!closed) {
                LockSupport.parkNanos(this, wait);
            }
        }
    }

    /** Returns the time until it is due again. */
    private long runIfDue(Chore chore) {
        long left = chore.intervalNanos - (System.nanoTime() - chore.lastRun);
        if (left > 0) {
            return left;
        }
        try {
            chore.task.run();
        } catch (RuntimeException | Error e) {
            thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
        }
        chore.lastRun = System.nanoTime();
        return chore.intervalNanos;
    }
}
