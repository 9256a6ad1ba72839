package io.turnout.journal.internal.write;

import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.HandlerScope;
import io.turnout.engine.spi.Standstill;
import io.turnout.journal.internal.read.Replays;
import java.lang.System.Logger.Level;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Closes a journal once, after the events that came before and all that they cause. Safe for any thread. */
final class Closer {
    private final EngineAccess engine;
    private final Writer writer;
    private final Replays replays;
    private final SyncWaiters waiters;
    private final CompletableFuture<Boolean> written = new CompletableFuture<>();
    private final AtomicReference<@Nullable Thread> thread = new AtomicReference<>();
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    private volatile Runnable stopServer = () -> {};

    Closer(EngineAccess engine, Writer writer, Replays replays, SyncWaiters waiters) {
        this.waiters = waiters;
        this.engine = engine;
        this.writer = writer;
        this.replays = replays;
    }

    void stopFirst(Runnable stop) {
        stopServer = stop;
    }

    /** Runs the step once all is written, while cursors can still be stored; or now, if that time has passed. */
    void afterWriting(Runnable step) {
        var unused = written.thenRun(step);
    }

    boolean hasBegun() {
        return thread.get() != null;
    }

    void close() {
        engine.sendOpenBatches(); // here, since a handler leaves the rest to another thread
        if (engine.isWaitingForThisThread() || replays.isInsideAwaited()) {
            Thread background = newBackground();
            if (thread.compareAndSet(null, background)) {
                background.start();
            }
        } else if (thread.compareAndSet(null, Thread.currentThread())) {
            run();
        } else if (!HandlerScope.isInsideAny() && !Thread.currentThread().equals(thread.get())) {
            awaitOtherCloser(); // a replay does not, since closing waits for it
        }
    }

    /** For the engine, which gives out no more sequences. */
    void closeAndRelease() {
        try {
            close();
        } finally {
            var unused = finished.thenRun(writer::release); // at once, unless another thread is closing it
        }
    }

    private void run() {
        Standstill standstill = new Standstill(engine::lastSequence);
        BooleanSupplier ringIsHeldUp = () -> waiters.holdsUpRing() || standstill.hasLasted();
        long dueSequence = engine.lastSequence();
        boolean handedOver = false;
        try {
            writer.shared.disk().patient(false); // first, since a handler may be waiting for a sync
            // While a server can still put what handlers publish in its queues.
            if (!engine.drain(ringIsHeldUp) && engine.isWaitingForCallersLock()) {
                Thread background = newBackground();
                thread.set(background);
                background.start();
                handedOver = true;
                return;
            }
            replays.endCursorReplays(dueSequence);
            stopServer.run();
            engine.drain(ringIsHeldUp); // for what its clients published meanwhile
            writer.drain();
            waiters.onRecorderStopped();
            replays.finish();
            written.complete(true);
            writer.close();
        } finally {
            if (!handedOver) {
                finished.complete(true);
            }
        }
    }

    private void awaitOtherCloser() {
        while (!finished.copy().completeOnTimeout(false, 1, TimeUnit.SECONDS).join()) {
            if (engine.isWaitingForCallersLock()) {
                return;
            }
        }
    }

    private Thread newBackground() {
        return new Thread(this::runAndLog, "turnout-journal-closer");
    }

    private void runAndLog() {
        try {
            run();
        } catch (RuntimeException e) {
            Log.LOG.log(Level.ERROR, "the journal could not be closed in good order", e);
        }
    }
}
