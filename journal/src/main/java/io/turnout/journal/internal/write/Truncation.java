package io.turnout.journal.internal.write;

import io.turnout.engine.spi.PrivateFiles;
import io.turnout.journal.JournalException;
import io.turnout.journal.internal.format.Format;
import io.turnout.journal.internal.format.RecordDecoder;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.read.SeekingRecordCursor;
import io.turnout.journal.internal.read.StoredTables;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.DirectoryLock;
import io.turnout.journal.internal.store.Mark;
import io.turnout.journal.internal.store.Segment;
import io.turnout.journal.internal.store.SegmentReader;
import io.turnout.journal.internal.store.State;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Cuts a journal that has no writer back to a commit position. The sequences that are dropped become a gap, as after a
 * crash, and are never given out again. A crash midway leaves a whole journal, which can be cut again.
 */
final class Truncation {
    private Truncation() {}

    /**
     * Keeps the batches up to the one whose span ends with this sequence and this ticket, or first passes them.
     *
     * @throws JournalException if that would drop the broker's latest checkpoint or all of the tables', which were committed
     */
    @SuppressWarnings("try") // the lock is only held
    static void cutBack(Path directory, long sequence, long ticket) throws IOException {
        try (Closeable lock = DirectoryLock.acquire(directory);
                State state = State.read(directory)) {
            state.open(directory);
            Catalog catalog = new Catalog(directory, true);
            catalog.deleted(state.deleted);
            catalog.finishDeleting();
            Mark end = findEnd(catalog, sequence, ticket);
            boolean hadTables = state.tablesCheckpointTicket() > 0;
            if (end.lastTicket < state.tablesCheckpointTicket()) { // an older one will do
                state.tables(0, state.lastTableTicket());
            }
            StoredTables tables =
                    StoredTables.read(catalog, state, end.lastTicket).whole();
            if (sequence < state.deleted.lastSequence()
                    || end.lastTicket < checkpointEnd(catalog, state)
                    || (hadTables && tables.checkpointTicket() == 0)) {
                throw new JournalException("the journal in " + directory + " is committed beyond sequence " + sequence
                        + " and record " + ticket + ", and cannot be cut back to them");
            }
            state.tables(tables.checkpointTicket(), tables.lastTicket());
            if (state.hasBrokerRecords) { // the records that ended a need may be among those that go
                state.holdSequence = 0;
                state.holdTicket = 0;
                state.hasNoQueues = false;
            }
            state.firstUnsynced = Math.min(state.firstUnsynced, sequence + 1);
            state.nextSequence = SequenceLease.beyond(state.nextSequence); // so that the last one dropped is in the gap
            state.closedCleanly = false;
            state.synced(end);
            state.sync();
            dropAfter(catalog, end);
        }
    }

    private static Mark findEnd(Catalog catalog, long sequence, long ticket) throws IOException {
        Mark end = new Mark();
        Segment[] segments = catalog.segments();
        for (int index = 0; index < segments.length; index++) {
            if (index < segments.length - 1 && !reaches(segments[index].summary(), sequence, ticket)) {
                continue;
            }
            try (SegmentReader reader = new SegmentReader(segments[index])) {
                while (reader.next() == SegmentReader.Step.BATCH) {
                    end.setToEndOf(segments[index], reader.span());
                    if (reaches(reader.span(), sequence, ticket)) {
                        return end;
                    }
                }
            }
        }
        throw new JournalException("the journal in " + catalog.directory() + " ends before sequence " + sequence
                + " and record " + ticket);
    }

    private static boolean reaches(Span span, long sequence, long ticket) {
        return span.lastSequence >= sequence && span.lastTicket >= ticket;
    }

    /** Returns the ticket that ends the broker's checkpoint which the state names, or 0. */
    private static long checkpointEnd(Catalog catalog, State state) {
        try (SeekingRecordCursor cursor = new SeekingRecordCursor(catalog)) {
            cursor.seekKept(state.checkpointTicket);
            for (RecordDecoder record; state.checkpointTicket > 0 && (record = cursor.next()) != null; ) {
                if (record.kind() == Format.END_CHECKPOINT) {
                    return record.ticket();
                }
            }
            return 0;
        }
    }

    /** Goes from the newest file back, so that what is left never has a hole. */
    private static void dropAfter(Catalog catalog, Mark end) throws IOException {
        Segment[] segments = catalog.segments();
        int index = segments.length - 1;
        for (; segments[index].id() > end.segmentId; index--) {
            segments[index].delete();
            PrivateFiles.syncDirectory(segments[index].path().resolveSibling(""));
        }
        Recovery.cutFile(segments[index], end.offset);
    }
}
