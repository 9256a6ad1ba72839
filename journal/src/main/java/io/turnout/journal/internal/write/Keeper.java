package io.turnout.journal.internal.write;

import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/** The thread for chores that would delay a write or a sync: cursors, retention, free space and the regular sync. */
final class Keeper extends Worker {
    private static final long TICK_NANOS = 100_000_000;

    private final Shared shared;
    private final long syncIntervalNanos;
    private final Cursors cursors;
    private final Retention retention;
    final Syncer syncer;
    final Roller roller;
    private Runnable wakeRecorder = () -> {};
    private long lastSyncNanos = System.nanoTime();
    private long storedSequence;
    private long storedTicket;
    private boolean cursorsSynced;

    Keeper(Options options, Shared shared, Cursors cursors, Retention retention, Appender appender) {
        super("turnout-journal-keeper", options.directory(), shared.marks());
        this.shared = shared;
        this.cursors = cursors;
        syncIntervalNanos = options.syncIntervalNanos();
        this.retention = retention;
        syncer = new Syncer(shared, appender.current(), this::wake);
        roller = new Roller(options, appender, shared, syncer, retention);
    }

    void start(Recorder recorder) {
        wakeRecorder = recorder::wake;
        start();
    }

    @Override
    void prepare() {
        Log.prepare();
    }

    @Override
    void step() throws IOException {
        shared.disk().measure();
        if (System.nanoTime() - lastSyncNanos >= syncIntervalNanos) {
            lastSyncNanos = System.nanoTime();
            cursorsSynced = false;
            syncRegularly();
        }
        finish();
        if (roller.isDue()) {
            wakeRecorder.run();
        }
        LockSupport.parkNanos(Math.min(TICK_NANOS, syncIntervalNanos));
    }

    @Override
    void finish() throws IOException {
        long finishedId = syncer.finishedId();
        if (cursors.store() && !cursorsSynced) { // or their records would wait for the next regular sync
            cursorsSynced = true;
            shared.tables().requestSync();
        }
        shared.holds().settle(marks.synced.ticket());
        retention.apply(finishedId);
    }

    private void syncRegularly() throws IOException {
        marks.syncWanted.raise(marks.written.sequence(), marks.written.ticket());
        syncer.wakeIfDue();
        // After a power failure, damage is told from a torn end by this mark, so it must not fall far behind.
        if (marks.synced.sequence() != storedSequence || marks.synced.ticket() != storedTicket) {
            storedSequence = marks.synced.sequence();
            storedTicket = marks.synced.ticket();
            shared.state().sync();
        }
    }
}
