package io.turnout.journal.internal.store;

import io.turnout.engine.spi.PrivateFiles;
import io.turnout.journal.JournalDamagedException;
import io.turnout.journal.JournalException;
import io.turnout.journal.internal.chronicle.QueueFiles;
import io.turnout.journal.internal.format.Span;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A journal's segments in order, and how far they are known to reach. Safe for any thread. */
public final class Catalog {
    private final Path directory;
    private final boolean ownedByWriter;
    private volatile Segment[] segments = {};
    private volatile long knownSequence = -1;
    private volatile long knownTicket;
    private volatile Deleted deleted = Deleted.NOTHING;

    /** Lists a directory. A writer then keeps its catalog up to date, and any other is listed again as needed. */
    public Catalog(Path directory, boolean ownedByWriter) {
        this.directory = directory;
        this.ownedByWriter = ownedByWriter;
        list();
    }

    public Path directory() {
        return directory;
    }

    /** Returns the segments, oldest first. The array never changes. */
    public Segment[] segments() {
        return segments;
    }

    /** Returns the first segment with a greater id. */
    public @Nullable Segment after(long id) {
        Segment[] all = segments;
        int index = indexAfter(all, id);
        return index < all.length ? all[index] : null;
    }

    /** Looks for files that another process has added or deleted. */
    public void relist() {
        if (!ownedByWriter) {
            list();
        }
    }

    public synchronized void add(Segment segment) {
        List<Segment> more = new ArrayList<>(Arrays.asList(segments));
        more.add(indexAfter(segments, segment.id()), segment);
        segments = more.toArray(new Segment[0]);
    }

    public synchronized void remove(Segment segment) {
        List<Segment> rest = new ArrayList<>(Arrays.asList(segments));
        rest.remove(segment);
        segments = rest.toArray(new Segment[0]);
    }

    /** Notes that this event and record have been written, so that a read which ends before them has met damage. */
    public synchronized void know(long sequence, long ticket) {
        knownSequence = Math.max(knownSequence, sequence);
        knownTicket = Math.max(knownTicket, ticket);
    }

    public long knownSequence() {
        return knownSequence;
    }

    public long knownTicket() {
        return knownTicket;
    }

    /** Returns what retention has deleted, which covers any file of its that was missed before this call. */
    public Deleted deleted() {
        if (ownedByWriter) {
            return deleted;
        }
        try {
            return State.read(directory).deleted;
        } catch (JournalDamagedException unknown) {
            Segment oldest = after(0);
            Span first = oldest == null ? new Span() : oldest.summary();
            return new Deleted(
                    first.afterSequence, first.afterTicket, TimeRanges.of(Long.MIN_VALUE, Long.MAX_VALUE), 0);
        } catch (IOException e) {
            throw FileErrors.failure("read the journal in", directory, e);
        }
    }

    public void deleted(Deleted all) {
        deleted = all;
    }

    /** Deletes again the files whose deletion a crash has undone. */
    public void finishDeleting() throws IOException {
        for (Segment segment : segments) {
            if (segment.id() <= deleted.lastSegmentId()) {
                remove(segment);
                segment.delete();
            }
        }
    }

    public Span summaryOf(Segment segment) {
        return after(segment.id()) == null ? segment.summary() : segment.finalSummary();
    }

    /** Returns the lowest sequence that has not been deleted. */
    public long firstSequence() {
        try {
            for (Segment segment : segments) {
                long first = segment.firstSequence();
                if (first >= 0) {
                    return first;
                }
            }
        } catch (JournalException e) {
            if (!e.isTemporary()) {
                throw e;
            }
            return deleted.lastSequence() + 1; // a file that cannot be opened now has not been deleted
        }
        return knownSequence + 1;
    }

    /** Returns the bytes that the batches of the segments before this id take. */
    public long bytesBefore(long id) {
        long bytes = 0;
        for (Segment segment : segments) {
            bytes += segment.id() < id ? summaryOf(segment).end : 0;
        }
        return bytes;
    }

    /** Returns a number that no run has had. */
    public int nextRun() throws IOException {
        return 1
                + PrivateFiles.list(directory).stream()
                        .mapToInt(Segment::runOf)
                        .max()
                        .orElse(0);
    }

    /** Deletes the directories of earlier runs that have no segment left. */
    public void deleteEmptyRuns(int currentRun) throws IOException {
        for (Path runDirectory : PrivateFiles.list(directory)) {
            int run = Segment.runOf(runDirectory);
            Segment first = after(((long) run << 32) - 1);
            if (run > 0 && run < currentRun && (first == null || Segment.runOf(first.id()) != run)) {
                for (Path file : PrivateFiles.list(runDirectory)) { // a power failure can leave an index by itself
                    if (file.endsWith(QueueFiles.METADATA_FILE)
                            || file.toString().endsWith(".cq4.index")) {
                        Files.delete(file);
                    }
                }
                if (PrivateFiles.list(runDirectory).isEmpty()) {
                    Files.delete(runDirectory);
                }
            }
        }
    }

    private synchronized void list() {
        try {
            Map<Path, Segment> known = Stream.of(segments).collect(Collectors.toMap(Segment::path, segment -> segment));
            List<Segment> found = new ArrayList<>();
            for (Path runDirectory : PrivateFiles.list(directory)) {
                if (Segment.runOf(runDirectory) > 0) {
                    listRun(runDirectory, known, found);
                }
            }
            long lastDeletedId = deleted().lastSegmentId();
            found.removeIf(segment -> segment.id() <= lastDeletedId);
            segments = found.toArray(new Segment[0]);
        } catch (IOException e) {
            throw FileErrors.failure("read the journal in", directory, e);
        }
    }

    private static void listRun(Path runDirectory, Map<Path, Segment> known, List<Segment> found) throws IOException {
        int run = Segment.runOf(runDirectory);
        try {
            for (Path file : PrivateFiles.list(runDirectory)) {
                Segment segment = known.containsKey(file) ? known.get(file) : Segment.parse(run, file);
                if (segment != null) {
                    found.add(segment);
                }
            }
        } catch (NoSuchFileException deletedMeanwhile) {
            // Retention took the run's last file.
        }
    }

    private static int indexAfter(Segment[] all, long id) {
        int low = 0;
        int high = all.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (all[middle].id() <= id) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
