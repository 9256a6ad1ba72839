package io.turnout.journal.internal.write;

import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.PrivateFiles;
import io.turnout.journal.JournalException;
import io.turnout.journal.internal.format.Format;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.read.StoredTables;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.DirectoryLock;
import io.turnout.journal.internal.store.FileErrors;
import io.turnout.journal.internal.store.Mark;
import io.turnout.journal.internal.store.Segment;
import io.turnout.journal.internal.store.State;
import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One run of writing a directory: opens it, starts the threads, and takes it all down in order. */
final class Writer {
    private static final String ATTACH_FIRST = "attach the journal before the first publish: ";

    final Shared shared;
    final Cursors cursors;
    final ExchangeIds exchangeIds;
    final Limits limits;
    private final EngineAccess engine;
    private final Options options;
    private final Deque<Closeable> resources;
    /** The lock and the state, which stay open for as long as the engine gives out the directory's sequences. */
    private final Deque<Closeable> tenure;

    private final Appender appender;
    private final Keeper keeper;
    private final Recorder recorder;
    private volatile @Nullable LeaseKeeper leaseKeeper;

    private Writer(EngineAccess engine, Options options, Deque<Closeable> resources, Deque<Closeable> tenure)
            throws IOException {
        this.engine = engine;
        this.options = options;
        this.resources = resources;
        this.tenure = tenure;
        Path directory = options.directory();
        PrivateFiles.createDirectory(directory);
        tenure.push(DirectoryLock.acquire(directory));
        Catalog catalog = new Catalog(directory, true);
        State state = openState(catalog);
        tenure.push(state);
        catalog.deleted(state.deleted);
        catalog.finishDeleting();
        Mark end = state.closedCleanly ? state.synced() : recover(catalog, state);
        catalog.know(end.lastSequence, end.lastTicket);
        StoredTables stored = StoredTables.read(catalog, state, Long.MAX_VALUE).whole();
        state.tables(stored.checkpointTicket(), stored.lastTicket());
        state.synced(end);

        Watermarks marks = new Watermarks();
        Disk disk = new Disk(directory, options.minFreeBytes(), marks::announce);
        RecordQueue records = new RecordQueue(end.lastTicket);
        shared = new Shared(
                catalog,
                state,
                marks,
                new CommitPosition(marks, state.hasBrokerRecords && !state.hasNoQueues),
                records,
                new Tables(stored, records, state, marks),
                new Holds(state),
                disk,
                new SequenceLease(state, engine));
        cursors = new Cursors(shared, stored.cursors(), engine::lastSequence);
        resources.push(cursors);
        Retention retention = new Retention(options, shared, cursors);
        limits = retention.limits;
        disk.measure();
        if (disk.isShort()) { // or history that may go could keep the journal from opening
            retention.apply(end.segmentId - 1);
        }
        disk.awaitRoom(0);

        long first = state.nextSequence;
        try {
            engine.startSequencesAt(first);
        } catch (IllegalStateException e) {
            throw new IllegalStateException(ATTACH_FIRST + e.getMessage(), e);
        }
        marks.written.raise(first - 1, end.lastTicket);
        marks.synced.raise(first - 1, end.lastTicket);
        state.closedCleanly = false;
        state.startAfter(Math.max(end.lastSequence, cursors.furthestBefore(first)));
        shared.lease().coverReading(first);

        int run = Math.max(catalog.nextRun(), Segment.runOf(end.segmentId) + 1);
        catalog.deleteEmptyRuns(run);
        Span start = new Span().startAfter(end.lastSequence, end.lastTicket);
        appender = new Appender(catalog, run, disk, options.clock(), options.fileBytes(), start);
        resources.push(appender);
        keeper = new Keeper(options, shared, cursors, retention, appender);
        resources.push(keeper.syncer::closeFinished);
        exchangeIds = new ExchangeIds(engine, shared.tables(), catalog, first);
        recorder = new Recorder(engine, options, shared, exchangeIds, keeper.roller);
        if (engine.lastSequence() >= first) { // the recorder came too late for it, and would report it as synced
            recorder.detach();
            throw new IllegalStateException(ATTACH_FIRST + "one came while the journal was being attached");
        }
    }

    static Writer start(EngineAccess engine, Options options) {
        Deque<Closeable> resources = new ArrayDeque<>();
        Deque<Closeable> tenure = new ArrayDeque<>();
        try {
            Writer writer = new Writer(engine, options, resources, tenure);
            writer.shared.disk().patient(true);
            writer.shared
                    .tables()
                    .start(ticket -> writer.requestWrite(-1, ticket), ticket -> writer.requestSync(-1, ticket));
            writer.exchangeIds.start();
            writer.keeper.syncer.start();
            writer.keeper.start(writer.recorder);
            writer.recorder.start();
            return writer;
        } catch (IOException e) {
            closeAll(resources);
            closeAll(tenure);
            throw FileErrors.failure("open the journal in", options.directory(), e);
        } catch (RuntimeException e) {
            closeAll(resources);
            closeAll(tenure);
            throw e;
        }
    }

    void requestWrite(long sequence, long ticket) {
        recorder.requestWrite(sequence, ticket);
    }

    void requestSync(long sequence, long ticket) {
        if (shared.marks().syncWanted.raise(sequence, ticket)) {
            if (sequence > shared.marks().written.sequence()
                    || ticket > shared.marks().written.ticket()) {
                recorder.requestWrite(sequence, ticket); // which wakes the syncer in turn
            } else {
                keeper.syncer.wakeIfDue();
            }
        }
    }

    /** Tells whether all up to this sequence was committed before the time was up, or the journal failed or closed. */
    boolean awaitCommitted(long sequence, long timeoutNanos) throws InterruptedException {
        long start = System.nanoTime();
        Watermarks marks = shared.marks();
        if (!shared.commit().awaitQueued(sequence, timeoutNanos)) {
            return false;
        }
        long ticket = shared.commit().queuedTicket();
        requestSync(sequence, ticket);
        boolean committed = marks.await(marks.synced, sequence, timeoutNanos - (System.nanoTime() - start))
                && marks.await(
                        marks.synced, Watermarks.Level::hasTicket, ticket, timeoutNanos - (System.nanoTime() - start));
        if (committed) {
            shared.commit().onPlacesSynced(sequence);
        }
        shared.commit().closedQueues.check(sequence);
        return committed || shared.commit().sequence() >= sequence;
    }

    /** Has a hold that retention waits for take effect as soon as it can. */
    void hastenHold() {
        requestSync(-1, shared.records().lastTicket());
        keeper.wake();
    }

    void recordAdded() {
        recorder.wakeIfAsleep();
    }

    /** Has the broker woken for a request that was met before it was made. */
    void announceSoon() {
        keeper.syncer.announceSoon();
    }

    /** Waits for what an earlier record log of this run left behind. */
    void awaitRecordsWritten() {
        long ticket = shared.records().lastTicket();
        requestWrite(-1, ticket);
        while (shared.marks().written.ticket() < ticket && !shared.marks().hasEnded()) {
            LockSupport.parkNanos(100_000);
        }
    }

    /** Writes and syncs what is left. */
    void drain() {
        shared.tables().beginClosing();
        recorder.stop();
        leaseKeeper = recorder.handOver(options);
        keeper.syncer.stop();
        shared.marks().end();
    }

    /** Finishes the files, after {@link #drain}, and throws if anything went unwritten. */
    void close() {
        keeper.stop();
        boolean interrupted = Thread.interrupted(); // it would close the files under us
        try {
            JournalException failure = shared.marks().failure();
            if (failure != null) {
                throw new JournalException(
                        "the journal is on disk only up to sequence "
                                + shared.marks().synced.sequence() + ": " + failure.getMessage(),
                        failure);
            }
            cursors.close();
            long tablesTicket = finishTables();
            appender.finish();
            State state = shared.state();
            if (tablesTicket > 0) {
                state.tables(tablesTicket, tablesTicket);
                state.synced(appender.end());
            }
            state.closedCleanly = true;
            state.sync();
        } catch (IOException e) {
            throw FileErrors.failure("close the journal in", shared.catalog().directory(), e);
        } finally {
            closeAll(resources);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Gives up the directory, once the engine has given out its last sequence. */
    void release() {
        LeaseKeeper successor = leaseKeeper;
        if (successor != null) {
            successor.stop();
        }
        try {
            if (shared.state().closedCleanly) {
                shared.lease().giveBack();
            }
        } catch (IOException e) {
            Log.LOG.log(Level.WARNING, "cannot store the journal's last sequence, so the next will follow a gap", e);
        } finally {
            closeAll(tenure);
        }
    }

    /** Returns how many events would have been recorded, had the journal not been closed. */
    long missed() {
        LeaseKeeper successor = leaseKeeper;
        return successor == null ? 0 : successor.missed();
    }

    /** Stores the cursors that have moved since the recorder stopped, and returns their record's ticket, or 0. */
    private long finishTables() throws IOException {
        Tables tables = shared.tables();
        boolean changed = tables.hasChangedWhileClosing();
        // The next writer may find the disk too short to copy them, and could then not delete the files that they hold.
        boolean holdOlderFile = tables.checkpointTicket() > 0
                && tables.checkpointTicket() <= appender.current().index.whole().afterTicket
                && tables.checkpointBytes() <= Retention.SMALL_TABLES_BYTES;
        if (!changed && !holdOlderFile) {
            return 0;
        }
        shared.disk().measure();
        if (shared.disk().hasRoom(2 * tables.checkpointBytes() + Format.BLOCK_BYTES)) {
            return tables.finish(appender);
        }
        if (changed) {
            Log.LOG.log(Level.WARNING, "the disk has no room to store the cursors, so some events may come again");
        }
        return 0;
    }

    private static State openState(Catalog catalog) throws IOException {
        Path directory = catalog.directory();
        if (catalog.segments().length == 0 && !State.path(directory).toFile().exists()) {
            new State().create(directory);
        }
        State state = State.read(directory);
        state.open(directory);
        return state;
    }

    private Mark recover(Catalog catalog, State state) throws IOException {
        Mark synced = state.synced();
        long unseenSince = synced.lastSequence + 1 - engine.ringSize();
        Mark end = Recovery.recover(catalog, state);
        if (state.hasBrokerRecords) { // the broker may have needed more than the state had heard of
            state.holdSequence = Math.min(state.holdSequence, unseenSince);
        }
        Log.LOG.log(
                Level.INFO,
                "the journal in " + catalog.directory() + " was not closed; it is whole up to sequence "
                        + end.lastSequence + ", and goes on at " + state.nextSequence);
        return end;
    }

    private static void closeAll(Deque<Closeable> resources) {
        while (!resources.isEmpty()) {
            try {
                resources.pop().close();
            } catch (IOException e) {
                Log.LOG.log(Level.WARNING, "cannot close a file of the journal", e);
            }
        }
    }
}
