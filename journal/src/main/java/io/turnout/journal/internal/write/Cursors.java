package io.turnout.journal.internal.write;

import io.turnout.journal.NamedCursor;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.CursorFile;
import io.turnout.journal.internal.store.FileErrors;
import io.turnout.journal.internal.store.Gaps;
import io.turnout.journal.internal.store.State;
import io.turnout.journal.internal.store.StoredCursor;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A journal's named cursors. Safe for any thread; advancing one takes no lock. */
final class Cursors implements Closeable {
    private final Catalog catalog;
    private final State state;
    private final Watermarks marks;
    private final CommitPosition commit;
    private final LongSupplier lastSequence;
    private final List<Cursor> all = new ArrayList<>();
    private boolean closed;

    Cursors(Shared shared, LongSupplier lastSequence) throws IOException {
        catalog = shared.catalog();
        state = shared.state();
        marks = shared.marks();
        commit = shared.commit();
        this.lastSequence = lastSequence;
        for (Path path : CursorFile.list(catalog.directory())) {
            all.add(new Cursor(CursorFile.read(path).open()));
        }
    }

    synchronized NamedCursor named(String name) {
        for (Cursor cursor : all) {
            if (cursor.name.equals(name)) {
                return cursor;
            }
        }
        checkOpen();
        try {
            Cursor cursor = new Cursor(CursorFile.create(catalog.directory(), name, catalog.firstSequence() - 1)
                    .open());
            all.add(cursor);
            return cursor;
        } catch (IOException e) {
            throw FileErrors.failure("create a cursor in", catalog.directory(), e);
        }
    }

    synchronized List<NamedCursor> list() {
        List<NamedCursor> sorted = new ArrayList<>(all);
        sorted.sort(Comparator.comparing(NamedCursor::name));
        return List.copyOf(sorted);
    }

    /** Returns the name of a cursor that would read this sequence after a crash, if there is one. */
    synchronized @Nullable String needing(long sequence) {
        for (int index = 0; index < all.size(); index++) {
            if (all.get(index).file.position() < sequence) {
                return all.get(index).name;
            }
        }
        return null;
    }

    /** Returns the highest stored position under this sequence, or -1. All up to it was synced when it was stored. */
    synchronized long furthestBefore(long sequence) {
        return all.stream()
                .mapToLong(cursor -> cursor.file.position())
                .filter(position -> position < sequence)
                .max()
                .orElse(-1);
    }

    /** Stores each position, as far as the events before it are committed. */
    synchronized void store() throws IOException {
        for (int index = 0; index < all.size(); index++) {
            Cursor cursor = all.get(index);
            long position = Math.min(cursor.position(), commit.sequence());
            if (position > cursor.file.position()) {
                cursor.file.store(position);
            }
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        for (Cursor cursor : all) {
            cursor.file.close();
        }
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the journal is closed");
        }
    }

    private final class Cursor implements StoredCursor {
        final CursorFile file;
        final String name;
        private final AtomicLong position;

        Cursor(CursorFile file) {
            this.file = file;
            name = file.name();
            position = new AtomicLong(file.position());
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
            synchronized (Cursors.this) {
                checkOpen();
                try {
                    if (all.remove(this)) {
                        file.delete();
                    }
                } catch (IOException e) {
                    throw FileErrors.failure("delete a cursor in", catalog.directory(), e);
                }
            }
        }

        @Override
        public String toString() {
            return "cursor '" + name + "' at " + position();
        }
    }
}
