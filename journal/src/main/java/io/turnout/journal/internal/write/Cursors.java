package io.turnout.journal.internal.write;

import static io.turnout.journal.internal.store.StoredCursor.MAX_NAME_BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.journal.NamedCursor;
import io.turnout.journal.internal.format.Bytes;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.CursorFile;
import io.turnout.journal.internal.store.FileErrors;
import io.turnout.journal.internal.store.Gaps;
import io.turnout.journal.internal.store.State;
import io.turnout.journal.internal.store.StoredCursor;
import io.turnout.journal.spi.TableName;
import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A journal's named cursors, which are kept in a table. Safe for any thread; advancing one takes no lock. */
final class Cursors implements Closeable {
    /** More than a batch with a cursor's record takes. */
    private static final int RECORD_BYTES = 1024;

    private static final long WAIT_NANOS = 20_000_000;

    private final Catalog catalog;
    private final State state;
    private final Watermarks marks;
    private final CommitPosition commit;
    private final Tables tables;
    private final Disk disk;
    private final LongSupplier lastSequence;
    private final List<Cursor> all = new ArrayList<>();
    private final byte[] value = new byte[Long.BYTES];
    private final List<Path> format1Files;
    private boolean closed;

    Cursors(Shared shared, Map<String, Long> positions, LongSupplier lastSequence) throws IOException {
        catalog = shared.catalog();
        state = shared.state();
        marks = shared.marks();
        commit = shared.commit();
        tables = shared.tables();
        disk = shared.disk();
        this.lastSequence = lastSequence;
        positions.forEach((name, position) -> all.add(new Cursor(name, position)));
        format1Files = new ArrayList<>(CursorFile.list(catalog.directory()));
    }

    NamedCursor named(String name) {
        Cursor cursor = findOrCreate(name);
        awaitSynced(cursor.createdTicket);
        return cursor;
    }

    synchronized List<NamedCursor> list() {
        List<NamedCursor> sorted = new ArrayList<>(all);
        sorted.sort(Comparator.comparing(NamedCursor::name));
        return List.copyOf(sorted);
    }

    /** Returns the name of a cursor that has yet to pass this sequence for good, if there is one. */
    synchronized @Nullable String needing(long sequence) {
        for (int index = 0; index < all.size(); index++) {
            if (all.get(index).committed < sequence) {
                return all.get(index).name;
            }
        }
        return null;
    }

    /** Returns the highest stored position under this sequence, or -1. All up to it was synced when it was stored. */
    synchronized long furthestBefore(long sequence) {
        return all.stream()
                .mapToLong(cursor -> cursor.stored)
                .filter(position -> position < sequence)
                .max()
                .orElse(-1);
    }

    /**
     * Stores each position, as far as the events before it are committed, and tells whether any has moved. A full disk
     * puts off its record, but not the release of its events, which may be what makes room.
     */
    synchronized boolean store() throws IOException {
        boolean moved = false;
        for (int index = 0; index < all.size(); index++) {
            Cursor cursor = all.get(index);
            cursor.committed = Math.max(cursor.committed, Math.min(cursor.position(), commit.sequence()));
            if (cursor.committed > cursor.stored && disk.hasRoom(RECORD_BYTES)) {
                put(cursor);
                moved = true;
            }
        }
        while (!format1Files.isEmpty() && state.tablesCheckpointTicket() > 0) {
            Files.deleteIfExists(format1Files.remove(0));
        }
        return moved;
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        for (Cursor cursor : all) {
            if (cursor.committed > cursor.stored) {
                Log.LOG.log(
                        Level.WARNING, "the disk has no room to store " + cursor + ", so some events may come again");
            }
        }
    }

    private synchronized Cursor findOrCreate(String name) {
        for (Cursor cursor : all) {
            if (cursor.name.equals(name)) {
                return cursor;
            }
        }
        checkOpen();
        byte[] bytes = name.getBytes(UTF_8);
        if (bytes.length == 0 || bytes.length > MAX_NAME_BYTES || !new String(bytes, UTF_8).equals(name)) {
            throw new IllegalArgumentException("a cursor's name must be 1 to " + MAX_NAME_BYTES + " bytes of UTF-8");
        }
        disk.checkRoom(RECORD_BYTES);
        Cursor cursor = new Cursor(name, catalog.firstSequence() - 1);
        cursor.createdTicket = put(cursor);
        all.add(cursor);
        return cursor;
    }

    private long put(Cursor cursor) {
        cursor.stored = cursor.committed;
        Bytes.putLong(value, 0, cursor.stored);
        return tables.put(TableName.CURSORS, cursor.name, value);
    }

    /** Waits for a record, but not for a full disk. Never under this monitor, which retention needs to make room. */
    private void awaitSynced(long ticket) {
        if (marks.synced.hasTicket(ticket)) {
            return;
        }
        tables.requestSync();
        boolean interrupted = false;
        while (!marks.synced.hasTicket(ticket) && !marks.hasEnded() && disk.hasRoom(RECORD_BYTES)) {
            try {
                marks.await(marks.synced, Watermarks.Level::hasTicket, ticket, WAIT_NANOS);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the journal is closed");
        }
    }

    private final class Cursor implements StoredCursor {
        final String name;
        private final AtomicLong position;

        // Guarded by the cursors' monitor: how far its events were last seen to be committed, and its last record.
        long committed;
        long stored;

        volatile long createdTicket;

        Cursor(String name, long position) {
            this.name = name;
            this.position = new AtomicLong(position);
            committed = position;
            stored = position;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public long position() {
            return position.get();
        }

        @Override
        public void advanceTo(long sequence) {
            if (sequence > marks.written.sequence() && sequence > lastSequence.getAsLong()) {
                throw new IllegalArgumentException("no event has had sequence " + sequence + " yet");
            }
            Gaps.Gap gap = sequence > position() ? state.gaps().holding(sequence) : null;
            if (gap != null) {
                throw new IllegalArgumentException(this + " cannot advance to sequence " + sequence + ": " + gap);
            }
            position.accumulateAndGet(sequence, Math::max);
        }

        @Override
        public boolean belongsTo(Path directory) {
            try {
                return Files.isSameFile(directory, catalog.directory());
            } catch (IOException e) {
                throw FileErrors.failure("read the journal in", directory, e);
            }
        }

        @Override
        public void delete() {
            long ticket;
            synchronized (Cursors.this) {
                checkOpen();
                ticket = all.remove(this) ? tables.put(TableName.CURSORS, name, null) : 0;
            }
            awaitSynced(ticket);
        }

        @Override
        public String toString() {
            return "cursor '" + name + "' at " + position();
        }
    }
}
