package io.turnout.bus.spi;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** The threads that all connections share. None keeps the JVM alive, and the pool's end when idle. */
public final class Threads {
    /** Runs handlers and reconnections, each on a thread of its own. */
    public static final ExecutorService POOL = Executors.newCachedThreadPool(named("turnout-bus"));

    private static final ScheduledThreadPoolExecutor TIMER =
            new ScheduledThreadPoolExecutor(1, named("turnout-bus-timer"));

    static {
        TIMER.setRemoveOnCancelPolicy(true);
    }

    private Threads() {}

    public static ThreadFactory named(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Runs a task in the pool, once in each period that does not find it still running, until cancelled. */
    public static Future<?> every(Duration period, Runnable task) {
        AtomicBoolean running = new AtomicBoolean();
        Runnable once = () -> {
            try {
                task.run();
            } finally {
                running.set(false);
            }
        };
        Runnable tick = () -> {
            if (running.compareAndSet(false, true)) {
                POOL.execute(once);
            }
        };
        return TIMER.scheduleAtFixedRate(tick, period.toNanos(), period.toNanos(), TimeUnit.NANOSECONDS);
    }
}
