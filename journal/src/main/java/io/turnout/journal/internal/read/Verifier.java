package io.turnout.journal.internal.read;

import io.turnout.engine.spi.EventView;
import io.turnout.journal.Damage;
import io.turnout.journal.HistoryGoneException;
import io.turnout.journal.JournalDamagedException;
import io.turnout.journal.Progress;
import io.turnout.journal.Verification;
import io.turnout.journal.internal.format.EventDecoder;
import io.turnout.journal.internal.format.RecordDecoder;
import io.turnout.journal.internal.format.Selection;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.CursorFile;
import io.turnout.journal.internal.store.FileErrors;
import io.turnout.journal.internal.store.State;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Checks a whole journal, going on past damage, and shows all that is intact to a visitor. Used once. */
public final class Verifier {
    /** Sees the intact parts of a journal, in order. */
    public interface Visitor {
        default void onState(State state) {}

        /** Announces a batch, whose events and records follow unless they are damaged. */
        default void onBatch(Span span) throws IOException {}

        default void onEvent(EventView event) throws IOException {}

        default void onRecords(RecordDecoder records) throws IOException {}
    }

    private final Catalog catalog;
    private final Visitor visitor;
    private final Selection everything = Selection.everyBatch();
    private final EventDecoder eventDecoder = new EventDecoder(everything, null);
    private final RecordDecoder recordDecoder = new RecordDecoder();
    private final EventView event = new EventView();
    private final List<Damage> damage = new ArrayList<>();
    private long events;
    private long records;

    public Verifier(Catalog catalog, Visitor visitor) {
        this.catalog = catalog;
        this.visitor = visitor;
    }

    public Verification verify(Progress progress) {
        try (BatchReader batches = new BatchReader(catalog, everything)) {
            checkSmallFiles();
            long totalBytes = catalog.bytesBefore(Long.MAX_VALUE);
            long endSequence = catalog.knownSequence();
            // A writer may outrun this check, which therefore ends where the journal did when it began.
            while (batches.lastSequence() <= endSequence && next(batches)) {
                check(batches);
                long done = batches.bytesPassed();
                progress.onProgress(done, Math.max(done, totalBytes));
            }
            progress.onProgress(totalBytes, totalBytes);
            return new Verification(events, records, totalBytes, List.copyOf(damage));
        } catch (IOException e) {
            throw FileErrors.failure("check", catalog.directory(), e);
        }
    }

    private boolean next(BatchReader batches) {
        while (true) {
            try {
                return batches.next();
            } catch (JournalDamagedException e) {
                damage.add(e.damage());
                batches.skipDamage();
            } catch (HistoryGoneException overtakenByRetention) {
                batches.skipDamage();
            }
        }
    }

    private void check(BatchReader batches) throws IOException {
        visitor.onBatch(batches.span());
        try {
            batches.loadEvents(eventDecoder);
            checkEvents();
        } catch (JournalDamagedException e) {
            damage.add(e.damage());
        }
        try {
            batches.loadRecords(recordDecoder);
            records += batches.span().records;
            visitor.onRecords(recordDecoder);
        } catch (JournalDamagedException e) {
            damage.add(e.damage());
        }
    }

    private void checkEvents() throws IOException {
        boolean inDamage = false;
        while (true) {
            try {
                if (!eventDecoder.next(event)) {
                    return;
                }
                events++;
                visitor.onEvent(event);
                inDamage = false;
            } catch (JournalDamagedException e) {
                if (!inDamage) {
                    damage.add(e.damage());
                }
                inDamage = true;
            }
        }
    }

    private void checkSmallFiles() throws IOException {
        try {
            visitor.onState(State.read(catalog.directory()));
        } catch (JournalDamagedException e) {
            damage.add(e.damage());
        }
        for (Path path : CursorFile.list(catalog.directory())) {
            try {
                CursorFile.read(path);
            } catch (JournalDamagedException e) {
                damage.add(e.damage());
            } catch (NoSuchFileException deletedMeanwhile) {
                // A deleted cursor is no damage.
            }
        }
    }
}
