package io.turnout.journal.internal.write;

import io.turnout.journal.JournalException;
import io.turnout.journal.internal.store.FileErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** One of a journal's threads. Whatever it throws stops the journal for good. */
abstract class Worker {
    private final Thread thread;
    private final Path directory;
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();
    final Watermarks marks;
    private volatile boolean stopping;

    Worker(String name, Path directory, Watermarks marks) {
        this.directory = directory;
        this.marks = marks;
        thread = new Thread(this::run, name);
    }

    /** Runs first. */
    void prepare() {}

    /** Does some work, or waits for some. */
    abstract void step() throws IOException;

    /** Does what is left after the last step. */
    abstract void finish() throws IOException;

    /** Runs last, if the journal has failed. */
    void afterFailure() {}

    final void start() {
        thread.start();
    }

    final void wake() {
        LockSupport.unpark(thread);
    }

    /** Has the thread finish, and waits for that whatever interrupts come. */
    final void stop() {
        stopping = true;
        wake();
        done.join();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    final boolean isCurrentThread() {
        return thread.equals(Thread.currentThread());
    }

    final boolean isStopping() {
        return stopping;
    }

    private void run() {
        try {
            work();
            if (marks.failure() != null) {
                afterFailure();
            }
        } finally {
            done.complete(true);
        }
    }

    private void work() {
        try {
            prepare();
            while (!stopping && marks.failure() == null) {
                step();
            }
            if (marks.failure() == null) {
                finish();
            }
        } catch (IOException e) {
            marks.fail(FileErrors.failure("write the journal in", directory, e));
        } catch (JournalException e) {
            marks.fail(e);
        } catch (Exception | Error e) { // Chronicle throws checked ones that it does not declare
            marks.fail(new JournalException("the journal in " + directory + " has failed: " + e, e));
            if (e instanceof OutOfMemoryError) { // a program that ends on one should hear of this one too
                Thread self = Thread.currentThread();
                self.getUncaughtExceptionHandler().uncaughtException(self, e);
            }
        }
    }
}
