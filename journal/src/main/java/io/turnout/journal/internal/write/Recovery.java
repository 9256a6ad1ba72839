package io.turnout.journal.internal.write;

import static java.nio.file.StandardOpenOption.WRITE;

import io.turnout.engine.spi.PrivateFiles;
import io.turnout.journal.JournalDamagedException;
import io.turnout.journal.internal.chronicle.QueueFiles;
import io.turnout.journal.internal.format.RecordDecoder;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.IndexWriter;
import io.turnout.journal.internal.store.Mark;
import io.turnout.journal.internal.store.Segment;
import io.turnout.journal.internal.store.SegmentReader;
import io.turnout.journal.internal.store.SegmentReader.Step;
import io.turnout.journal.internal.store.State;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

/**
 * Finishes the files of a writer that died. What lies after the last known sync is kept as far as it is whole, and cut
 * off from the first thing that is not. Nothing before that sync is ever changed, so damage there stays to be reported.
 */
final class Recovery {
    private final Mark end;
    private final State state;
    private final RecordDecoder records = new RecordDecoder();
    private byte[] buffer = {};

    private Recovery(State state) {
        this.state = state;
        end = state.synced();
    }

    /** Returns where the journal ends, with everything up to there on disk. */
    static Mark recover(Catalog catalog, State state) throws IOException {
        Recovery recovery = new Recovery(state);
        boolean whole = true;
        for (Segment segment : catalog.segments()) {
            if (segment.id() >= recovery.end.segmentId) {
                whole = whole && recovery.finish(segment);
                if (segment.id() > recovery.end.segmentId) { // it has no batch that follows on
                    catalog.remove(segment);
                    segment.delete();
                    PrivateFiles.syncDirectory(segment.path().resolveSibling(""));
                }
            }
        }
        return recovery.end;
    }

    /** Marks the end of a file whose last batch ends at this offset, and syncs it. */
    static void endFile(Segment segment, int offset) throws IOException {
        int at;
        try (SegmentReader reader = new SegmentReader(segment)) {
            at = reader.excerptAfter(offset);
        }
        ByteBuffer mark = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        try (FileChannel channel = FileChannel.open(segment.path(), WRITE)) {
            channel.write(mark.putInt(0, QueueFiles.END_OF_FILE), at);
            OpenSegment.trim(channel, at + Integer.BYTES, segment.path());
            channel.force(false);
        }
        PrivateFiles.syncDirectory(segment.path().resolveSibling(""));
    }

    /** Keeps the file's whole batches, and tells whether its writer had finished it. */
    private boolean finish(Segment segment) throws IOException {
        Step step = Step.PENDING;
        try (SegmentReader reader = new SegmentReader(segment)) {
            reader.seek(segment.id() == end.segmentId ? end.offset : 0, end.lastSequence);
            while ((step = reader.next()) == Step.BATCH) {
                if (!reader.span().follows(end.lastSequence, end.lastTicket)) {
                    throw reader.damage(end.lastSequence, "what came before it is missing");
                }
                buffer = reader.readTable(buffer);
                reader.readData(buffer, 0, reader.dataBytes(), end.lastSequence);
                buffer = reader.readRecords(buffer);
                records.wrap(buffer, reader.recordBytes(), reader.span());
                if (records.nextOfBroker()) {
                    state.hasBrokerRecords = true;
                }
                end.setToEndOf(segment, reader.span());
            }
        } catch (JournalDamagedException e) {
            Log.LOG.log(Level.WARNING, "dropping the journal's torn end, after its last sync: " + e.getMessage());
        }
        if (segment.id() == end.segmentId) {
            cutFile(segment, end.offset);
        }
        return step == Step.END;
    }

    /** Drops what a file has after the batch that ends at this offset. */
    static void cutFile(Segment segment, int offset) throws IOException {
        // It may describe what is cut off. Ending the file syncs the directory, so it cannot come back.
        Files.deleteIfExists(segment.indexPath());
        endFile(segment, offset);
        reindex(segment, offset);
    }

    private static void reindex(Segment segment, int offset) throws IOException {
        try (SegmentReader reader = new SegmentReader(segment);
                IndexWriter index = new IndexWriter(segment)) {
            Span whole = index.whole();
            while (reader.next() == Step.BATCH
                    && (whole.end == 0 || reader.span().follows(whole.lastSequence, whole.lastTicket))) {
                index.add(reader.span());
            }
            if (whole.end == offset) {
                index.finish();
            }
        } catch (JournalDamagedException e) {
            Log.LOG.log(Level.WARNING, e.getMessage());
        }
    }
}
