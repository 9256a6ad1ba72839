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
import io.turnout.journal.internal.read.Describer;
import io.turnout.journal.internal.read.Replays;
import io.turnout.journal.internal.read.SeekingEventCursor;
import io.turnout.journal.internal.read.SeekingRecordCursor;
import io.turnout.journal.internal.read.Verifier;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.ChronicleRuntime;
import io.turnout.journal.spi.EventCursor;
import io.turnout.journal.spi.FileExtent;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordCursor;
import io.turnout.journal.spi.RecordLog;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A journal as its writer's process sees it. */
public final class AttachedJournal implements Journal, JournalAccess {
    private static final Duration TIME_FOR_REPLAYS = Duration.ofSeconds(10);

    private final EngineAccess engine;
    private final Options options;
    private final Writer writer;
    private final Watermarks marks;
    private final Catalog catalog;
    private final LiveTail tail;
    private final Replays replays;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    private @Nullable BrokerLog recordLog;
    private volatile Runnable stopServer = () -> {};

    private AttachedJournal(Engine engine, Options options) {
        this.engine = (EngineAccess) engine;
        this.options = options;
        writer = Writer.start(this.engine, options);
        marks = writer.shared.marks();
        catalog = writer.shared.catalog();
        tail = new LiveTail(this.engine, writer);
        replays = new Replays(catalog, tail, engine);
    }

    public static Journal attach(Engine engine, Options options) {
        ChronicleRuntime.prepare();
        AttachedJournal journal = new AttachedJournal(engine, options);
        try {
            journal.engine.closeWithEngine(journal::closeAndRelease);
        } catch (RuntimeException e) {
            journal.closeAndRelease();
            throw e;
        }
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
        long last = engine.lastSequence();
        if (last >= 0) {
            awaitSynced(last);
        }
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
        if (closed.get() || (recordLog != null && !recordLog.isClosed())) {
            throw new IllegalStateException(
                    closed.get() ? "the journal is closed" : "the journal already has a broker");
        }
        recordLog = new BrokerLog(writer, new RecordFilter(options.patterns()), wake);
        return recordLog;
    }

    @Override
    public boolean records(Engine other) {
        return other.equals(engine);
    }

    @Override
    public void stopBeforeClosing(Runnable stop) {
        stopServer = stop;
    }

    @Override
    public boolean areQueuesOpenSince(long sequence) {
        Shared shared = writer.shared;
        return shared.commit().hasBrokerSince(sequence)
                || shared.records().lastTicket() == 0
                || shared.state().hasNoQueues;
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
    public long firstSequence() {
        return catalog.firstSequence();
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            try {
                stopServer.run();
                writer.drain();
                replays.finish(TIME_FOR_REPLAYS);
                writer.close();
            } finally {
                finished.complete(true);
            }
        }
    }

    private void closeAndRelease() {
        try {
            close();
        } finally {
            var unused = finished.thenRun(writer::release); // at once, unless another thread is closing it
        }
    }

    private boolean awaitSynced(long sequence, long timeoutNanos) throws InterruptedException {
        if (sequence < 0 || sequence > engine.lastSequence()) {
            throw new IllegalArgumentException(
                    "no event has had sequence " + sequence + (sequence < 0 ? "; after a batch, call sync()" : " yet"));
        }
        boolean synced = writer.awaitCommitted(sequence, timeoutNanos);
        if (!synced && marks.hasEnded()) {
            JournalException failure = marks.failure();
            String reason = failure == null ? "the journal is closed" : failure.getMessage();
            throw new JournalException("sequence " + sequence + " will not reach the disk: " + reason, failure);
        }
        return synced;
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
