package io.turnout.journal.internal.write;

import io.turnout.engine.spi.DiskWaits;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.HandlerScope;
import java.util.ArrayList;
import java.util.List;

/** Knows which handlers are waiting for a sync, and so tells the engine what the disk holds up. Safe for any thread. */
final class SyncWaiters implements DiskWaits {
    private final EngineAccess engine;
    private final Shared shared;
    private final List<Thread> handlers = new ArrayList<>();
    private volatile boolean ringReleased;

    SyncWaiters(EngineAccess engine, Shared shared) {
        this.engine = engine;
        this.shared = shared;
    }

    /** Notes that this thread starts, or stops, waiting. */
    void noteWaiting(boolean waiting) {
        if (HandlerScope.isInsideAny()) {
            synchronized (this) {
                if (waiting) {
                    handlers.add(Thread.currentThread());
                } else {
                    handlers.remove(Thread.currentThread());
                }
            }
        }
    }

    void onRecorderStopped() {
        ringReleased = true;
    }

    @Override
    public boolean holdsUpRing() {
        return !ringReleased
                && (shared.marks().failure() == null ? shared.disk().holdsBack() : !engine.isClosing());
    }

    @Override
    public synchronized boolean holdsUp(Thread handler) {
        return handlers.contains(handler)
                && !shared.marks().hasEnded()
                && shared.disk().holdsBack();
    }
}
