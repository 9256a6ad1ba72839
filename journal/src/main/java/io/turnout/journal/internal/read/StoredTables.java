package io.turnout.journal.internal.read;

import io.turnout.journal.Damage;
import io.turnout.journal.HistoryGoneException;
import io.turnout.journal.JournalDamagedException;
import io.turnout.journal.internal.format.Bytes;
import io.turnout.journal.internal.format.Format;
import io.turnout.journal.internal.format.RecordDecoder;
import io.turnout.journal.internal.format.Selection;
import io.turnout.journal.internal.format.TableContents;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.CursorFile;
import io.turnout.journal.internal.store.FileErrors;
import io.turnout.journal.internal.store.Mark;
import io.turnout.journal.internal.store.State;
import io.turnout.journal.spi.TableName;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The tables as a journal's files have them. Each change names the table record before it, and the state names the last,
 * so damage counts only if it has cost one of them.
 */
public final class StoredTables {
    private final Catalog catalog;
    private final TableContents contents;
    private final long lastDeletedSequence;
    private long checkpointTicket;
    private long lastTicket;

    /** The first damage since the last table record. */
    private @Nullable Damage passed;

    /** The damage that has cost a change which no checkpoint has made up for. */
    private @Nullable Damage loss;

    private StoredTables(Catalog catalog) {
        this.catalog = catalog;
        contents = new TableContents(catalog.directory());
        lastDeletedSequence = catalog.deleted().lastSequence();
    }

    /** Reads them by the state that is on disk, or without it if that is damaged. */
    public static StoredTables read(Catalog catalog) {
        State state;
        try {
            state = State.read(catalog.directory());
        } catch (JournalDamagedException e) {
            state = null;
        } catch (IOException e) {
            throw FileErrors.failure("read the journal in", catalog.directory(), e);
        }
        return read(catalog, state, Long.MAX_VALUE);
    }

    /** Reads them as they were at this ticket. After a loss they hold what is left, from older checkpoints too. */
    public static StoredTables read(Catalog catalog, @Nullable State state, long toTicket) {
        StoredTables tables = new StoredTables(catalog);
        if (state == null || state.lastTableTicket() == 0) {
            tables.readCursorFiles();
        }
        boolean filesAreIntact = tables.loss == null;
        tables.readRecords(state, state == null ? 0 : state.tablesCheckpointTicket(), toTicket);
        if (tables.loss != null && state != null && state.lastTableTicket() > 0) {
            tables.readRecords(state, 0, toTicket);
        }
        if (tables.loss != null && filesAreIntact && state != null && !tables.areReliedOn(state)) {
            tables.startAfresh();
        }
        return tables;
    }

    public TableContents contents() {
        return contents;
    }

    public long checkpointTicket() {
        return checkpointTicket;
    }

    public long lastTicket() {
        return lastTicket;
    }

    /** Throws if damage has cost a change. */
    public StoredTables whole() {
        if (loss != null) {
            throw new JournalDamagedException(loss);
        }
        return this;
    }

    public Map<String, byte[]> table(TableName name) {
        whole().contents.checkIntact(name);
        return contents.copyOf(name);
    }

    /**
     * Returns each cursor's position. Retention deletes nothing that one needs, but does not wait for its record, which a
     * full disk would not take; so each has passed whatever is deleted.
     */
    public Map<String, Long> cursors() {
        Map<String, Long> positions = new TreeMap<>();
        contents.copyOf(TableName.CURSORS)
                .forEach((name, value) -> positions.put(
                        name,
                        Math.max(lastDeletedSequence, value.length == Long.BYTES ? Bytes.getLong(value, 0) : -1)));
        return Collections.unmodifiableMap(positions);
    }

    /** Exchange ids matter only to a server's clients, so without those their loss need not stop a writer. */
    private boolean areReliedOn(State state) {
        return state.hasBrokerRecords || state.hasCursorsOrAccounts || contents.hasCursorsOrAccounts();
    }

    private void startAfresh() {
        contents.markIntact();
        loss = null;
        checkpointTicket = 0;
        lastTicket = 0;
    }

    private void readCursorFiles() {
        try {
            for (Path path : CursorFile.list(catalog.directory())) {
                readCursorFile(path);
            }
        } catch (IOException e) {
            throw FileErrors.failure("read the journal in", catalog.directory(), e);
        }
    }

    private void readCursorFile(Path path) throws IOException {
        try {
            CursorFile cursor = CursorFile.read(path);
            byte[] position = new byte[Long.BYTES];
            Bytes.putLong(position, 0, cursor.position());
            contents.put(TableName.CURSORS, cursor.name(), position);
        } catch (JournalDamagedException e) {
            loss = e.damage();
        } catch (NoSuchFileException deletedMeanwhile) {
            // It is no longer a cursor, or the log has it now.
        }
    }

    private void readRecords(@Nullable State state, long fromTicket, long toTicket) {
        long lastSynced = state == null ? Long.MAX_VALUE : state.lastTableTicket();
        Mark synced = state == null ? new Mark() : state.synced();
        Selection selection = Selection.records(fromTicket);
        RecordDecoder record = new RecordDecoder();
        lastTicket = 0;
        try (BatchReader batches = new BatchReader(catalog, selection)) {
            while (batches.lastTicket() < toTicket) {
                if (lastTicket >= lastSynced) {
                    if (state != null && state.closedCleanly) {
                        return;
                    }
                    selection.fromTicket = Math.max(lastTicket, synced.lastTicket) + 1; // there is none in between
                }
                if (!next(batches)) {
                    break;
                }
                applyBatch(batches, record, selection.fromTicket);
            }
        }
        boolean knowsLast = state != null && lastSynced <= toTicket;
        if (knowsLast ? lastTicket < lastSynced : passed != null && lastTicket > 0) {
            noteLoss();
        }
    }

    private boolean next(BatchReader batches) {
        while (true) {
            try {
                return batches.next();
            } catch (JournalDamagedException e) {
                notePassed(e.damage());
                batches.skipDamage();
            } catch (HistoryGoneException overtakenByRetention) { // so there is a later checkpoint
                batches.skipDamage();
            }
        }
    }

    private void applyBatch(BatchReader batches, RecordDecoder record, long fromTicket) {
        try {
            batches.loadRecords(record);
            while (record.next()) {
                if (record.isOfTables() && record.ticket() >= fromTicket) {
                    apply(record);
                }
            }
        } catch (JournalDamagedException e) {
            notePassed(e.damage());
        } catch (IndexOutOfBoundsException e) {
            noteLoss();
        }
    }

    private void apply(RecordDecoder record) {
        long previous = contents.apply(record.kind(), record.payload().toArray());
        if (record.kind() == Format.TABLE_CHECKPOINT) {
            checkpointTicket = record.ticket();
            loss = null;
        } else if (previous != lastTicket) {
            noteLoss();
        }
        lastTicket = record.ticket();
        passed = null;
    }

    private void notePassed(Damage damage) {
        passed = passed == null ? damage : passed;
    }

    private void noteLoss() {
        contents.markDamaged();
        if (loss == null) {
            loss = Objects.requireNonNullElse(
                    passed, new Damage(catalog.directory(), 0, -1, "a record of its cursors or users is missing"));
        }
    }
}
