package io.turnout.journal.internal.write;

import io.turnout.engine.Engine;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.journal.Journal;
import io.turnout.journal.JournalException;
import io.turnout.journal.JournalInfo;
import io.turnout.journal.NamedCursor;
import io.turnout.journal.Progress;
import io.turnout.journal.Replay;
import io.turnout.journal.Verification;
import io.turnout.journal.internal.chronicle.ChronicleRuntime;
import io.turnout.journal.internal.read.Describer;
import io.turnout.journal.internal.read.Replays;
import io.turnout.journal.internal.read.SeekingEventCursor;
import io.turnout.journal.internal.read.SeekingRecordCursor;
import io.turnout.journal.internal.read.StoredTables;
import io.turnout.journal.internal.read.Verifier;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.spi.EventCursor;
import io.turnout.journal.spi.ExchangeHistories;
import io.turnout.journal.spi.FileExtent;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordCursor;
import io.turnout.journal.spi.RecordLog;
import io.turnout.journal.spi.Table;
import io.turnout.journal.spi.TableName;
import io.turnout.journal.spi.TableSource;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A journal as its writer's process sees it. */
public final class AttachedJournal implements Journal, JournalAccess, TableSource {
    private final EngineAccess engine;
    private final Options options;
    private final Writer writer;
    private final Watermarks marks;
    private final Catalog catalog;
    private final LiveTail tail;
    private final Replays replays;
    private final SyncWaiters waiters;
    private final Closer closer;
    private final BooleanSupplier hasEnded;
    private @Nullable BrokerLog recordLog;

    private AttachedJournal(Engine engine, Options options) {
        this.engine = EngineAccess.of(engine);
        this.options = options;
        writer = Writer.start(this.engine, options);
        marks = writer.shared.marks();
        hasEnded = marks::hasEnded;
        catalog = writer.shared.catalog();
        tail = new LiveTail(this.engine, writer);
        replays = new Replays(catalog, tail, engine);
        waiters = new SyncWaiters(this.engine, writer.shared);
        closer = new Closer(this.engine, writer, replays, waiters);
    }

    public static Journal attach(Engine engine, Options options) {
        ChronicleRuntime.prepare();
        if (EngineAccess.of(engine).hasJournal()) { // each would have the engine go on from its own last sequence
            throw new IllegalStateException("this engine has had a journal attached already, and can have only one");
        }
        AttachedJournal journal = new AttachedJournal(engine, options);
        try {
            journal.engine.closeWithEngine(journal.closer::closeAndRelease);
        } catch (RuntimeException e) {
            journal.closer.closeAndRelease();
            throw e;
        }
        journal.engine.noteJournal(journal.waiters);
        return journal;
    }

    @Override
    public Path directory() {
        return catalog.directory();
    }

    @Override
    public long writtenSequence() {
        return marks.written.sequence();
    }

    @Override
    public long syncedSequence() {
        return writer.shared.commit().sequence();
    }

    @Override
    public void awaitSynced(long sequence) throws InterruptedException {
        awaitSynced(sequence, Long.MAX_VALUE);
    }

    @Override
    public boolean awaitSynced(long sequence, Duration timeout) throws InterruptedException {
        return awaitSynced(sequence, TimeUnit.NANOSECONDS.convert(timeout));
    }

    @Override
    public void sync() throws InterruptedException {
        if (!engine.sendOpenBatches() || !engine.awaitSequenced(hasEnded)) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            throw marks.hasEnded()
                    ? neverSynced("events that wait for room in the ring")
                    : new IllegalStateException("cannot sync events that wait for room in the ring: a handler cannot"
                            + " wait for that, and a closed engine makes none");
        }
        long last = engine.lastSequence();
        if (last >= 0) {
            awaitSynced(last);
        }
    }

    @Override
    public long missed() {
        return writer.missed();
    }

    @Override
    public NamedCursor cursor(String name) {
        return writer.cursors.named(name);
    }

    @Override
    public List<NamedCursor> cursors() {
        return writer.cursors.list();
    }

    @Override
    public boolean isDiskShort() {
        return writer.shared.disk().isShort();
    }

    @Override
    public CompletableFuture<JournalException> whenFailed() {
        return marks.whenFailed();
    }

    @Override
    public void setMinFreeBytes(long bytes) {
        writer.shared.disk().floor(Options.checkFloor(bytes));
    }

    @Override
    public Replay replay() {
        return replays.plan();
    }

    @Override
    public JournalInfo info() {
        return Describer.describe(upToDate());
    }

    @Override
    public Verification verify(Progress progress) {
        return new Verifier(upToDate(), new Verifier.Visitor() {}).verify(progress);
    }

    @Override
    public Verification salvage(Path target, Progress progress) {
        return Salvage.copy(upToDate(), target, progress);
    }

    @Override
    public synchronized RecordLog openRecordLog(Runnable wake) {
        if (closer.hasBegun() || (recordLog != null && !recordLog.isClosed())) {
            throw new IllegalStateException(
                    closer.hasBegun() ? "the journal is closed" : "the journal already has a broker");
        }
        writer.shared.commit().closedQueues.onRecovering();
        recordLog = new BrokerLog(writer, new RecordFilter(options.patterns()), wake);
        return recordLog;
    }

    @Override
    public Table table(TableName name) {
        return new OwnedTable(name, writer.shared);
    }

    @Override
    public Map<String, byte[]> readTable(TableName name) {
        return StoredTables.read(catalog).table(name);
    }

    @Override
    public boolean records(Engine other) {
        return other.equals(engine);
    }

    @Override
    public void stopBeforeClosing(Runnable stop) {
        closer.stopFirst(stop);
    }

    @Override
    public void closeWithJournal(Runnable close) {
        closer.afterWriting(close);
        if (closer.hasBegun()) {
            throw new IllegalStateException("the journal is closed");
        }
    }

    @Override
    public boolean areQueuesOpenSince(long sequence) {
        Shared shared = writer.shared;
        return shared.commit().hasBrokerSince(sequence)
                || !shared.state().hasBrokerRecords
                || shared.state().hasNoQueues;
    }

    @Override
    public ExchangeHistories exchangeHistories() {
        return writer.exchangeIds;
    }

    @Override
    public EventCursor openEventCursor() {
        return new SeekingEventCursor(catalog);
    }

    @Override
    public RecordCursor openRecordCursor() {
        return new SeekingRecordCursor(catalog);
    }

    @Override
    public List<FileExtent> files() {
        return Describer.files(catalog);
    }

    @Override
    public List<String> recordedPatterns() {
        return options.patterns();
    }

    @Override
    public long wantedBelowSequence() {
        return writer.shared.holds().wantedBelowSequence;
    }

    @Override
    public long spareBytes() {
        return writer.shared.disk().spareBytes();
    }

    @Override
    public long firstSequence() {
        return catalog.firstSequence();
    }

    @Override
    public void close() {
        closer.close();
    }

    private boolean awaitSynced(long sequence, long timeoutNanos) throws InterruptedException {
        if (sequence < 0 || sequence > engine.lastSequence()) {
            throw new IllegalArgumentException(
                    "no event has had sequence " + sequence + (sequence < 0 ? "; after a batch, call sync()" : " yet"));
        }
        boolean synced;
        waiters.noteWaiting(true);
        try {
            synced = writer.awaitCommitted(sequence, timeoutNanos);
        } finally {
            waiters.noteWaiting(false);
        }
        if (!synced && marks.hasEnded()) {
            throw neverSynced("sequence " + sequence);
        }
        return synced;
    }

    private JournalException neverSynced(String what) {
        JournalException failure = marks.failure();
        String reason = failure == null ? "the journal is closed" : failure.getMessage();
        return new JournalException(what + " will not reach the disk: " + reason, failure);
    }

    private Catalog upToDate() {
        try {
            tail.end();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return catalog;
    }
}
