package io.turnout.journal.internal.write;

import io.turnout.engine.spi.bytes.Utf8;
import io.turnout.journal.JournalException;
import io.turnout.journal.internal.format.BatchBuilder;
import io.turnout.journal.internal.format.Format;
import io.turnout.journal.internal.format.RecordDecoder;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.format.TableContents;
import io.turnout.journal.internal.format.TableEncoder;
import io.turnout.journal.internal.read.StoredTables;
import io.turnout.journal.internal.store.State;
import io.turnout.journal.spi.RecordLog;
import io.turnout.journal.spi.TableName;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import org.agrona.collections.LongArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * A writer's tables, and the records that keep them: one for each change, and now and then a checkpoint with all of them.
 * Nothing here waits. Safe for any thread.
 */
final class Tables {
    /** Reading so many bytes of changes again adds little to a start. */
    private static final long BYTES_BETWEEN_CHECKPOINTS = 64 << 10;

    private final TableContents contents;
    private final RecordQueue records;
    private final State state;
    private final Watermarks marks;
    private final TableEncoder change = new TableEncoder();

    /** The tickets of the records that are not yet synced, with a checkpoint's negated. */
    private final LongArrayQueue unsynced = new LongArrayQueue(0);

    private LongConsumer requestWrite = ticket -> {};
    private LongConsumer requestSync = ticket -> {};
    private volatile long checkpointTicket;
    private volatile long copyTicket;
    private long lastTicket;
    private long changeBytes;

    /** Whether the recorder is stopping, so that later changes are left for {@link #finish}. */
    private boolean closing;

    private boolean changedWhileClosing;

    Tables(StoredTables stored, RecordQueue records, State state, Watermarks marks) {
        this.records = records;
        this.state = state;
        this.marks = marks;
        contents = stored.contents();
        checkpointTicket = stored.checkpointTicket();
        lastTicket = stored.lastTicket();
        noteUse();
    }

    /** Appends a checkpoint on the caller's thread, to a journal that no recorder writes, and returns its ticket. */
    static long appendCheckpoint(TableContents contents, Appender appender) throws IOException {
        TableEncoder payload = contents.checkpoint();
        byte[] record = new byte[Format.RECORD_HEADER_BYTES + payload.length()];
        RecordDecoder.encode(record, 0, Format.TABLE_CHECKPOINT, RecordLog.NONE, payload.bytes(), 0, payload.length());
        Span end = appender.current().index.whole();
        long ticket = end.lastTicket + 1;
        BatchBuilder batch = new BatchBuilder(end.lastSequence, end.lastTicket);
        batch.addRecords(record, record.length, 1, ticket);
        appender.append(batch.encode(appender.millis()));
        return ticket;
    }

    /** Connects it to the writer's threads. */
    synchronized void start(LongConsumer write, LongConsumer sync) {
        requestWrite = write;
        requestSync = sync;
        if (checkpointTicket == 0 && contents.bytes() > 0) { // the cursors of format 1, or what damage has left
            checkpoint();
        }
        requestSync();
    }

    synchronized Map<String, byte[]> read(TableName name) {
        contents.checkIntact(name);
        return contents.copyOf(name);
    }

    /** Returns the value of one key of a table of the journal's own, even if damage may have cost it a change. */
    synchronized byte @Nullable [] get(TableName name, String key) {
        return contents.get(name, key);
    }

    synchronized Set<String> keys(TableName name) {
        return contents.copyOf(name).keySet();
    }

    /** Sets or removes one key of a table of the journal's own, and returns the ticket to wait for. It makes no garbage. */
    synchronized long put(TableName name, String key, byte @Nullable [] value) {
        change.start(lastTicket).add(name, key, value);
        contents.put(name, key, value);
        appendChange();
        return lastTicket;
    }

    synchronized long write(TableName name, Map<String, byte[]> puts, Set<String> removals) {
        checkOpen();
        contents.checkIntact(name);
        change.start(lastTicket);
        removals.forEach(key -> change.add(name, key, null));
        puts.forEach((key, value) -> change.add(name, key, value));
        removals.forEach(key -> contents.put(name, key, null));
        puts.forEach((key, value) -> contents.put(name, key, value));
        appendChange();
        return requestSync();
    }

    synchronized long replace(TableName name, Map<String, byte[]> all) {
        checkOpen();
        all.keySet().forEach(Utf8::bytesOf); // refuses a bad key before anything has changed
        contents.clear(name);
        all.forEach((key, value) -> contents.put(name, key, value));
        checkpoint();
        return requestSync();
    }

    /** Asks for every table record so far to be synced, and returns the last one's ticket. */
    synchronized long requestSync() {
        requestSync.accept(lastTicket);
        return lastTicket;
    }

    /** Appends a checkpoint, so that the files with the last one can go. */
    synchronized void copyForward() {
        checkpoint();
        copyTicket = checkpointTicket;
    }

    /** Tells whether the batch holds nothing but such a copy. */
    boolean isOnlyACopy(Span batch) {
        return batch.events == 0 && batch.records == 1 && batch.lastTicket == copyTicket;
    }

    /** Returns the ticket of the latest checkpoint, synced or not, or 0. */
    long checkpointTicket() {
        return checkpointTicket;
    }

    synchronized long checkpointBytes() {
        return contents.bytes();
    }

    /** Tells the state of the records that are synced. It must hear of them before its synced place passes them. */
    synchronized void settle(long syncedTicket) {
        while (!unsynced.isEmpty() && Math.abs(unsynced.peekLong()) <= syncedTicket) {
            long ticket = unsynced.pollLong();
            state.tables(ticket < 0 ? -ticket : state.tablesCheckpointTicket(), Math.abs(ticket));
        }
    }

    synchronized void beginClosing() {
        closing = true;
    }

    synchronized boolean hasChangedWhileClosing() {
        return changedWhileClosing;
    }

    /** Writes what has changed since the recorder stopped, and returns its ticket. */
    synchronized long finish(Appender appender) throws IOException {
        noteUse();
        return appendCheckpoint(contents, appender);
    }

    private void noteUse() {
        if (contents.hasCursorsOrAccounts()) {
            state.hasCursorsOrAccounts = true;
        }
    }

    private void checkOpen() {
        if (closing || marks.hasEnded()) {
            throw new JournalException("the journal has " + (closing ? "closed" : "failed"), marks.failure());
        }
    }

    private void appendChange() {
        changeBytes += change.length();
        if (closing) {
            changedWhileClosing = true;
        } else if (checkpointTicket == 0 || changeBytes > Math.max(BYTES_BETWEEN_CHECKPOINTS, 2 * contents.bytes())) {
            checkpoint();
        } else {
            unsynced.addLong(append(Format.TABLE_CHANGE, change));
            requestWrite.accept(lastTicket);
        }
    }

    private void checkpoint() {
        if (!closing) {
            checkpointTicket = append(Format.TABLE_CHECKPOINT, contents.checkpoint());
            changeBytes = 0;
            unsynced.addLong(-checkpointTicket);
            requestSync();
        }
    }

    private long append(int kind, TableEncoder payload) {
        noteUse();
        lastTicket = records.add(kind, RecordLog.NONE, payload.bytes(), 0, payload.length());
        return lastTicket;
    }
}
