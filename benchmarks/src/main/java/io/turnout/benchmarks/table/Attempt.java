package io.turnout.benchmarks.table;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import io.turnout.benchmarks.table.Figure.Missing;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** Runs a measurement so that neither its failure nor its hanging ends the run. */
public final class Attempt {
    private static final Duration TIME_TO_END = Duration.ofSeconds(10);

    private static final Duration TIME_TO_TIDY = Duration.ofSeconds(40);

    private Attempt() {}

    /** Runs a step that has no result, and at worst says that it failed. */
    public static void toTidy(Runnable step) {
        within(TIME_TO_TIDY, Executors.callable(step), missing -> missing);
    }

    /** Returns the work's result, or else what stands for it. Work that is late loses every process that this one started. */
    public static <T> T within(Duration limit, Callable<T> work, Function<Missing, T> otherwise) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread worker = new Thread(task, "measurement");
        worker.setDaemon(true);
        worker.start();
        try {
            try {
                return task.get(limit.toMillis(), MILLISECONDS);
            } catch (TimeoutException e) {
                Progress.say("  timed out after " + limit.toSeconds() + " s");
                end(worker);
                return otherwise.apply(Missing.TIMED_OUT);
            }
        } catch (ExecutionException e) {
            for (Throwable cause : Throwables.getCausalChain(e)) {
                List.of(cause.getSuppressed()).forEach(forked -> Progress.say("  failed: " + forked));
            }
            Progress.say("  failed: " + e.getCause());
            return otherwise.apply(Missing.FAILED);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return otherwise.apply(Missing.NOT_RUN);
        }
    }

    /** Politely at first, since a fork's shutdown hooks stop the brokers that it started. */
    private static void end(Thread worker) throws InterruptedException {
        List<ProcessHandle> children = ProcessHandle.current().descendants().toList();
        children.forEach(ProcessHandle::destroy);
        worker.join(TIME_TO_END.toMillis());
        children.forEach(ProcessHandle::destroyForcibly);
        worker.interrupt();
        worker.join(TIME_TO_END.toMillis());
    }
}
