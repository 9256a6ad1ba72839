package io.turnout.journal.internal.write;

import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.Matches;
import io.turnout.journal.JournalException;
import io.turnout.journal.internal.format.Feature;
import io.turnout.journal.internal.format.Format;
import io.turnout.journal.internal.format.RecordDecoder;
import io.turnout.journal.internal.read.SeekingRecordCursor;
import io.turnout.journal.spi.HeldFiles;
import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The record log of an attached journal, on the broker's thread. */
final class BrokerLog implements RecordLog {
    /** Reading this many bytes of records again adds little to a restart. */
    private static final long BYTES_BETWEEN_CHECKPOINTS = 16 << 20;

    private static final RecordKind[] KINDS = Stream.of(RecordKind.values())
            .sorted(Comparator.comparing(RecordKind::code))
            .toArray(RecordKind[]::new);
    private static final byte[] NO_PAYLOAD = {};

    private final Writer writer;
    private final Shared shared;
    private final Watermarks marks;
    private final RecordFilter filter;
    private volatile boolean closed;
    private boolean inCheckpoint;
    private long checkpointTicket;
    private long checkpointBytes;
    private long bytesSinceCheckpoint;

    BrokerLog(Writer writer, RecordFilter filter, Runnable wake) {
        this.writer = writer;
        this.filter = filter;
        shared = writer.shared;
        marks = shared.marks();
        checkpointTicket = shared.state().checkpointTicket;
        marks.onChange(wake);
    }

    @Override
    public void recover(Visitor visitor) {
        writer.awaitRecordsWritten();
        try (SeekingRecordCursor cursor = new SeekingRecordCursor(shared.catalog())) {
            long endTicket = findLatestCheckpoint(cursor, visitor);
            visit(cursor, true, endTicket, visitor);
            visit(cursor, false, Long.MAX_VALUE, visitor);
        }
    }

    @Override
    public long append(RecordKind kind, long afterSequence, byte[] payload, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, payload.length);
        boolean part = kind == RecordKind.CHECKPOINT;
        if (part && !inCheckpoint) {
            throw new IllegalStateException("no checkpoint has been begun");
        }
        count(part, length);
        return add(kind.code(), afterSequence, payload, offset, length);
    }

    @Override
    public boolean isRecorded(EventView event, Matches matches) {
        return filter.accepts(event, matches);
    }

    @Override
    public boolean hasRoom() {
        return shared.records().hasRoom();
    }

    @Override
    public void beginCheckpoint(long afterSequence) {
        checkpointTicket = add(Format.BEGIN_CHECKPOINT, afterSequence, NO_PAYLOAD, 0, 0);
        inCheckpoint = true;
        checkpointBytes = 0;
        bytesSinceCheckpoint = 0;
    }

    @Override
    public long endCheckpoint() {
        if (!inCheckpoint) {
            throw new IllegalStateException("no checkpoint has been begun");
        }
        inCheckpoint = false;
        long ticket = add(Format.END_CHECKPOINT, NONE, NO_PAYLOAD, 0, 0);
        shared.holds().checkpointBytes = checkpointBytes;
        shared.holds().checkpointed(checkpointTicket, ticket);
        requestSync(NONE, ticket);
        return ticket;
    }

    @Override
    public boolean checkpointDue() {
        return !inCheckpoint
                && (checkpointTicket <= shared.holds().checkpointWantedAfter
                        || bytesSinceCheckpoint > Math.max(BYTES_BETWEEN_CHECKPOINTS, 2 * checkpointBytes));
    }

    @Override
    public void requestSync(long sequence, long ticket) {
        writer.requestSync(sequence, ticket);
        if (sequence <= syncedSequence() && ticket <= syncedTicket()) {
            writer.announceSoon();
        }
    }

    @Override
    public void requestWrite(long sequence, long ticket) {
        marks.wakeWanted.raise(sequence, ticket);
        writer.requestWrite(sequence, ticket);
        if (sequence <= marks.written.sequence() && ticket <= writtenTicket()) {
            writer.announceSoon();
        }
    }

    @Override
    public void openQueues(long lastSequence) {
        shared.state().hasNoQueues = false;
        shared.commit().onBrokerStarted(lastSequence);
    }

    @Override
    public void queuedUpTo(long sequence, long ticket) {
        shared.commit().onQueued(sequence, ticket);
    }

    @Override
    public long committedSequence() {
        return shared.commit().sequence();
    }

    @Override
    public long closeQueues(LongSupplier lastSequence, Runnable removeBindings) {
        return shared.commit().closedQueues.onClosing(lastSequence, removeBindings);
    }

    @Override
    public void noteNoQueues() {
        shared.state().hasNoQueues = true;
    }

    @Override
    public long syncedSequence() {
        return marks.synced.sequence();
    }

    @Override
    public long syncedTicket() {
        return marks.synced.ticket();
    }

    @Override
    public long writtenTicket() {
        return marks.written.ticket();
    }

    @Override
    public void hold(long sequence, long ticket) {
        shared.holds().hold(sequence, ticket, shared.records().lastTicket());
        if (shared.holds().isHoldingUp()) {
            writer.hastenHold();
        }
    }

    @Override
    public List<HeldFiles> heldFiles() {
        return shared.holds().heldFiles;
    }

    @Override
    public long holdRequests() {
        return shared.holds().requests;
    }

    @Override
    public boolean isDiskShort() {
        return shared.disk().isShort();
    }

    @Override
    public boolean isHoldFillingDisk() {
        return shared.holds().isHoldingUp() && writer.limits.overDisk() > 0;
    }

    @Override
    public @Nullable JournalException failure() {
        return marks.failure();
    }

    @Override
    public void abandon(Error cause) {
        marks.onChange(() -> {});
        shared.commit().onBrokerFailed(cause);
        closed = true;
    }

    @Override
    public void close() {
        if (!closed) {
            marks.onChange(() -> {});
            shared.commit().onBrokerStopped(shared.records().lastTicket());
            closed = true;
        }
    }

    boolean isClosed() {
        return closed;
    }

    private long add(int kind, long afterSequence, byte[] payload, int offset, int length) {
        if (!shared.state().hasBrokerRecords) {
            shared.state().hasBrokerRecords = true;
        }
        long ticket = shared.records().add(kind, afterSequence, payload, offset, length);
        writer.recordAdded();
        return ticket;
    }

    private void count(boolean checkpointPart, int length) {
        if (checkpointPart) {
            checkpointBytes += length;
        } else {
            bytesSinceCheckpoint += Format.RECORD_HEADER_BYTES + length;
        }
    }

    /** Visits either the checkpoint's parts or all other records, from its start. */
    private void visit(SeekingRecordCursor cursor, boolean parts, long belowTicket, Visitor visitor) {
        cursor.seekKept(checkpointTicket);
        for (RecordDecoder record; (record = cursor.next()) != null && record.ticket() < belowTicket; ) {
            int kind = record.kind();
            if (kind >= KINDS.length && kind < Format.BEGIN_CHECKPOINT) {
                throw Feature.unknownRecord(kind, shared.catalog().directory());
            }
            if (kind < KINDS.length && parts == (kind == RecordKind.CHECKPOINT.code())) {
                count(parts, record.payload().length());
                visitor.onRecord(KINDS[kind], record.ticket(), record.afterSequence(), record.payload());
            }
        }
    }

    /** Finds the latest whole checkpoint, of which the state may not have heard, and returns the ticket of its end. */
    private long findLatestCheckpoint(SeekingRecordCursor cursor, Visitor visitor) {
        long begin = NONE;
        long end = 0;
        long previous = 0;
        cursor.seekKept(checkpointTicket);
        for (RecordDecoder record = cursor.next(); record != null; record = cursor.next()) {
            if (record.kind() == Format.BEGIN_CHECKPOINT) {
                begin = record.ticket();
            } else if (record.ticket() != previous + 1) {
                begin = NONE; // salvage has left a part of it behind
            } else if (record.kind() == Format.END_CHECKPOINT && begin != NONE) {
                checkpointTicket = begin;
                end = record.ticket();
            }
            if (record.kind() == RecordKind.TOPOLOGY.code()) {
                visitor.preview(record.ticket(), record.payload());
            }
            previous = record.ticket();
        }
        shared.holds().checkpointed(checkpointTicket, end);
        return end;
    }
}
