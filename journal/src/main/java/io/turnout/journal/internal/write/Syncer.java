package io.turnout.journal.internal.write;

import io.turnout.journal.internal.store.Mark;
import io.turnout.journal.internal.store.State;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.concurrent.locks.LockSupport;

/**
 * The thread that puts what is written on disk. One sync covers all that was written when it began, so requests that
 * come during it form the next group without any timer. A failed sync is final: the system may have dropped the pages.
 */
final class Syncer extends Worker {
    private final State state;
    private final Holds holds;
    private final Tables tables;
    private final Runnable wakeKeeper;

    // Guarded by this.
    private final ArrayDeque<OpenSegment> finished = new ArrayDeque<>();
    private final Mark written = new Mark();
    private OpenSegment current;

    private final Mark syncing = new Mark();
    private final Mark synced = new Mark();
    private long lastStoredInState;
    private volatile long finishedId;
    private volatile boolean announcementOwed;

    Syncer(Shared shared, OpenSegment first, Runnable wakeKeeper) {
        super("turnout-journal-sync", shared.catalog().directory(), shared.marks());
        this.wakeKeeper = wakeKeeper;
        state = shared.state();
        holds = shared.holds();
        tables = shared.tables();
        current = first;
        lastStoredInState = state.firstUnsynced - 1;
        finishedId = first.segment.id() - 1;
        written.setToEndOf(first.segment, first.index.whole());
    }

    /** Notes, on the recorder's thread, how far the file and the ring are written. */
    void written(OpenSegment file, long sequence) {
        synchronized (this) {
            written.setToEndOf(file.segment, file.index.whole());
            marks.written.raise(sequence, written.lastTicket);
        }
        wakeIfDue();
    }

    /** Takes over a finished file, on the recorder's thread. */
    void finished(OpenSegment file, OpenSegment next) {
        synchronized (this) {
            finished.add(file);
            current = next;
            written.setToEndOf(next.segment, next.index.whole());
        }
        wake();
    }

    void wakeIfDue() {
        if (marks.isSyncDue()) {
            wake();
        }
    }

    void announceSoon() {
        announcementOwed = true;
        wake();
    }

    /** Returns the id up to which all segments are finished and on disk. */
    long finishedId() {
        return finishedId;
    }

    /** Closes the files that a failure has left open, once this thread has stopped. */
    synchronized void closeFinished() throws IOException {
        while (!finished.isEmpty()) {
            finished.remove().close();
        }
    }

    @Override
    void step() throws IOException {
        if (marks.isSyncDue() || hasFinishedFile()) {
            sync();
        } else if (announcementOwed) {
            announcementOwed = false;
            marks.announce();
        } else {
            LockSupport.park(this);
        }
    }

    @Override
    void finish() throws IOException {
        sync();
    }

    private synchronized boolean hasFinishedFile() {
        return !finished.isEmpty();
    }

    private void sync() throws IOException {
        OpenSegment file;
        long sequence;
        int finishedFiles;
        synchronized (this) {
            file = current;
            sequence = marks.written.sequence();
            finishedFiles = finished.size();
            syncing.set(written);
        }
        long lastFinishedId = finishedId;
        for (int count = 0; count < finishedFiles; count++) {
            try (OpenSegment older = takeFinished()) {
                older.trim();
                older.sync();
                lastFinishedId = older.segment.id();
            }
        }
        if (syncing.segmentId != synced.segmentId || syncing.offset != synced.offset) {
            file.sync();
        }
        tables.settle(syncing.lastTicket);
        // Recovery starts from this mark, so it must be past a file before retention may delete that file.
        state.synced(synced.set(syncing)); // first, as the keeper stores it when it sees the level rise
        state.firstUnsynced = sequence + 1;
        if (Math.min(sequence, marks.syncWanted.sequence()) > Math.max(syncing.lastSequence, lastStoredInState)) {
            state.sync(); // no batch shows that events which are not recorded were not lost
            lastStoredInState = sequence;
        }
        marks.synced.raise(sequence, syncing.lastTicket);
        marks.announce();

        boolean released = holds.settle(syncing.lastTicket);
        state.write();
        finishedId = lastFinishedId;
        if (released || finishedFiles > 0) {
            wakeKeeper.run();
        }
    }

    private synchronized OpenSegment takeFinished() {
        return finished.remove();
    }
}
