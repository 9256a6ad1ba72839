package io.turnout.engine.internal;

import io.turnout.engine.internal.ring.HandlerScope;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An engine's timer thread. */
final class Housekeeper implements AutoCloseable {
    private static final long JOIN_MILLIS = 1000;

    private final ScheduledThreadPoolExecutor timer;
    private volatile @Nullable Thread thread;

    Housekeeper(HandlerScope handlers) {
        timer = new ScheduledThreadPoolExecutor(1, task -> newThread(task, handlers), (task, executor) -> {});
        timer.setRemoveOnCancelPolicy(true);
    }

    /** Returns the timer, which ignores tasks once this is closed. */
    ScheduledExecutorService timer() {
        return timer;
    }

    /** Runs the task at once too, so that the classes that it needs are not loaded later, amid traffic. */
    void repeat(Runnable task, Duration interval) {
        Future<?> unused = timer.scheduleWithFixedDelay(task, 0, interval.toNanos(), TimeUnit.NANOSECONDS);
    }

    @Override
    public void close() {
        timer.shutdownNow();
        Thread running = thread;
        try {
            if (running != null) {
                running.join(JOIN_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Thread newThread(Runnable task, HandlerScope handlers) {
        Thread fresh = new Thread(
                () -> {
                    handlers.enter(); // a request's timeout runs users' callbacks here, which may publish or close
                    task.run();
                },
                "turnout-timer");
        fresh.setDaemon(true);
        thread = fresh;
        return fresh;
    }
}
