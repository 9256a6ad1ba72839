package io.turnout.journal.internal.read;

import io.turnout.engine.Slice;
import io.turnout.journal.internal.format.RecordDecoder;
import io.turnout.journal.internal.format.Selection;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.spi.RecordCursor;
import org.jspecify.annotations.Nullable;

/** A record cursor that moves within its batch, or forward from it, whenever it can. */
public final class SeekingRecordCursor implements RecordCursor {
    private final Selection selection = Selection.records(0);
    private final RecordDecoder record = new RecordDecoder();
    private final BatchReader batches;
    private boolean loaded;

    public SeekingRecordCursor(Catalog catalog) {
        batches = new BatchReader(catalog, selection);
    }

    /** Stands before the first kept record with at least this ticket. */
    public void seekKept(long ticket) {
        rewind();
        selection.fromTicket = ticket;
        selection.fromOldest = true;
    }

    /** Returns the next record, or null if no more is written. */
    public @Nullable RecordDecoder next() {
        try {
            while (true) {
                while (loaded && record.next()) {
                    if (record.ticket() >= selection.fromTicket) {
                        return record;
                    }
                }
                loaded = false;
                if (!batches.next()) {
                    return null;
                }
                batches.loadRecords(record);
                loaded = true;
            }
        } catch (RuntimeException e) {
            rewind();
            throw e;
        }
    }

    @Override
    public @Nullable Slice read(long ticket) {
        selection.fromTicket = ticket;
        selection.fromOldest = false;
        if (ticket > batches.lastTicket()) {
            loaded = false;
        } else if (!loaded || ticket <= batches.span().afterTicket) {
            rewind();
        } else if (ticket <= record.ticket()) {
            record.restart(batches.span());
        }
        return next() != null && record.ticket() == ticket ? record.payload() : null;
    }

    @Override
    public void close() {
        loaded = false;
        batches.close();
    }

    private void rewind() {
        loaded = false;
        batches.rewind();
    }
}
