package io.turnout.engine.internal;

import io.turnout.engine.spi.HandlerScope;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** The thread that times requests out. It starts with the first. */
final class RequestTimer implements AutoCloseable {
    private static final long JOIN_MILLIS = 1000;

    private final ScheduledThreadPoolExecutor timer;
    private volatile @Nullable Thread thread;

    RequestTimer(HandlerScope handlers) {
        timer = new ScheduledThreadPoolExecutor(1, task -> newThread(task, handlers), (task, executor) -> {});
        timer.setRemoveOnCancelPolicy(true);
    }

    /** Returns the timer, which ignores tasks once this is closed. */
    ScheduledExecutorService timer() {
        return timer;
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
