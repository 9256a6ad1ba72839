package io.turnout.journal.internal.write;

import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.HandlerScope;
import io.turnout.journal.internal.read.Replays;
import java.lang.System.Logger.Level;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Closes a journal once, after the events that came before and all that they cause. Safe for any thread. */
final class Closer {
    /** How long another reader, such as a server that is out of memory, may keep caused events out of the ring. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final EngineAccess engine;
    private final Writer writer;
    private final Replays replays;
    private final AtomicReference<@Nullable Thread> thread = new AtomicReference<>();
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    private volatile Runnable stopServer = () -> {};

    // For the closing thread.
    private long seenSequence = Long.MIN_VALUE;
    private long seenAtNanos;

    Closer(EngineAccess engine, Writer writer, Replays replays) {
        this.engine = engine;
        this.writer = writer;
        this.replays = replays;
    }

    void stopFirst(Runnable stop) {
        stopServer = stop;
    }

    boolean hasBegun() {
        return thread.get() != null;
    }

    void close() {
        if (engine.isWaitingForThisThread()) {
            Thread background = new Thread(this::runAndLog, "turnout-journal-closer");
            if (thread.compareAndSet(null, background)) {
                background.start();
            }
        } else if (thread.compareAndSet(null, Thread.currentThread())) {
            run();
        } else if (!HandlerScope.isInsideAny() && !Thread.currentThread().equals(thread.get())) {
            finished.join(); // a replay does not, since closing waits for it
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
        try {
            engine.drain(this::isRingHeldUp); // while a server can still put what handlers publish in its queues
            writer.shared.disk().patient(false);
            stopServer.run();
            engine.drain(this::isRingHeldUp); // for what its clients published meanwhile, or a short disk held back
            writer.drain();
            replays.finish();
            writer.close();
        } finally {
            finished.complete(true);
        }
    }

    private void runAndLog() {
        try {
            run();
        } catch (RuntimeException e) {
            Log.LOG.log(Level.ERROR, "the journal could not be closed in good order", e);
        }
    }

    private boolean isRingHeldUp() {
        long last = engine.lastSequence();
        if (last != seenSequence) {
            seenSequence = last;
            seenAtNanos = System.nanoTime();
        }
        return writer.shared.disk().holdsBack()
                || writer.shared.marks().failure() != null
                || System.nanoTime() - seenAtNanos > PATIENCE_NANOS;
    }
}
