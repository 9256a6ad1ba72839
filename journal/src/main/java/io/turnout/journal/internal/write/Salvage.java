package io.turnout.journal.internal.write;

import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.PrivateFiles;
import io.turnout.journal.JournalException;
import io.turnout.journal.Progress;
import io.turnout.journal.Verification;
import io.turnout.journal.internal.format.Batch;
import io.turnout.journal.internal.format.BatchBuilder;
import io.turnout.journal.internal.format.RecordDecoder;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.read.StoredTables;
import io.turnout.journal.internal.read.Verifier;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.FileErrors;
import io.turnout.journal.internal.store.Mark;
import io.turnout.journal.internal.store.State;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Copies what is intact to a new journal. Events and records keep their numbers; what was lost becomes a gap. */
public final class Salvage implements Verifier.Visitor {
    private final Catalog source;
    private final Catalog target;
    private State state = new State();
    private boolean stateIsIntact;
    private Span span = new Span();
    private @Nullable BatchBuilder batch;
    private @Nullable Appender appender;

    private Salvage(Catalog source, Catalog target) {
        this.source = source;
        this.target = target;
    }

    public static Verification copy(Catalog source, Path directory, Progress progress) {
        try {
            PrivateFiles.createDirectory(directory);
            if (!PrivateFiles.list(directory).isEmpty()) {
                throw new JournalException("cannot salvage into " + directory + ": it is not empty");
            }
            Salvage salvage = new Salvage(source, new Catalog(directory, true));
            try {
                Verification result = new Verifier(source, salvage).verify(progress);
                salvage.finish();
                return result;
            } finally {
                if (salvage.appender != null) {
                    salvage.appender.close();
                }
            }
        } catch (IOException e) {
            throw FileErrors.failure("salvage into", directory, e);
        }
    }

    @Override
    public void onState(State intact) {
        state = intact;
        state.deleted = intact.deleted.forCopy();
        stateIsIntact = true;
    }

    @Override
    public void onBatch(Span next) throws IOException {
        span = next;
        if (batch == null) {
            state.deleted = source.deleted().forCopy();
            batch = new BatchBuilder(
                    Math.min(state.deleted.lastSequence(), next.afterSequence),
                    Math.min(state.deleted.lastTicket(), next.afterTicket));
            Disk disk = new Disk(target.directory(), Options.LOWEST_FLOOR_BYTES, () -> {});
            appender = new Appender(target, 1, disk, Clock.systemUTC(), Options.MAX_FILE_BYTES, batch.span());
        }
    }

    @Override
    public void onEvent(EventView event) throws IOException {
        Objects.requireNonNull(batch).add(event);
        if (batch.isFull()) {
            flush(batch);
        }
    }

    @Override
    public void onRecords(RecordDecoder records) throws IOException {
        if (span.records > 0) {
            if (records.nextOfBroker()) {
                state.hasBrokerRecords = true;
            }
            records.copyTo(Objects.requireNonNull(batch), span);
            flush(batch);
        }
    }

    private void flush(BatchBuilder copy) throws IOException {
        Appender out = Objects.requireNonNull(appender);
        Batch encoded = copy.encode(System.currentTimeMillis());
        if (out.isTooFullFor(encoded)) {
            try (OpenSegment finished = out.roll()) {
                finished.trim();
                finished.sync();
            }
        }
        out.append(encoded);
        copy.clear();
    }

    private void finish() throws IOException {
        StoredTables tables = StoredTables.read(source);
        boolean hasTables = tables.lastTicket() > 0
                || state.lastTableTicket() > 0
                || tables.contents().bytes() > 0;
        if (hasTables && batch == null) {
            onBatch(new Span());
        }
        Mark end = new Mark();
        if (batch != null && appender != null) {
            if (!batch.span().isEmpty()) {
                flush(batch);
            }
            long ticket = hasTables ? Tables.appendCheckpoint(tables.contents(), appender) : 0;
            state.tables(ticket, ticket);
            if (tables.contents().hasCursorsOrAccounts() || (hasTables && !stateIsIntact)) {
                state.hasCursorsOrAccounts = true;
            }
            appender.finish();
            end = appender.end();
        }
        long last = Math.max(source.knownSequence(), end.lastSequence);
        if (!stateIsIntact || state.nextSequence <= last) {
            state.nextSequence = SequenceLease.beyond(SequenceLease.beyond(last));
        }
        boolean needsAreKnown = stateIsIntact && state.closedCleanly;
        if (!needsAreKnown && state.hasBrokerRecords) { // keep everything until the broker says what it needs
            state.holdSequence = 0;
            state.holdTicket = 0;
        }
        state.firstUnsynced = Math.max(state.firstUnsynced, end.lastSequence + 1);
        state.synced(end);
        state.checkpointTicket = 0;
        state.closedCleanly = true;
        state.create(target.directory());
    }
}
