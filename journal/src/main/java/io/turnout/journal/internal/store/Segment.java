package io.turnout.journal.internal.store;

import static io.turnout.journal.internal.chronicle.QueueFiles.CYCLE_SECONDS;

import io.turnout.journal.JournalDamagedException;
import io.turnout.journal.internal.format.Span;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One Chronicle Queue file, and its index. Each run of a writer has a queue of its own, whose cycles count its files.
 * Safe for any thread.
 */
public final class Segment {
    private static final DateTimeFormatter NAME = DateTimeFormatter.ofPattern("yyyyMMdd-HHmm'V.cq4'", Locale.ROOT);
    private static final Pattern RUN_NAME = Pattern.compile("run-\\d{8}");

    private final long id;
    private final Path path;
    private volatile @Nullable Span indexedSummary;
    private volatile @Nullable Span scannedSummary;
    private volatile long firstSequence = -1;
    private volatile long finishedByNanos = System.nanoTime();

    private Segment(int run, long cycle, Path path) {
        this.id = (long) run << 32 | cycle;
        this.path = path;
    }

    public static Segment of(Path runDirectory, int run, int cycle) {
        LocalDateTime time = LocalDateTime.ofEpochSecond(cycle * CYCLE_SECONDS, 0, ZoneOffset.UTC);
        return new Segment(run, cycle, runDirectory.resolve(NAME.format(time)));
    }

    /** Returns the segment that a file is, or null if it is something else. */
    static @Nullable Segment parse(int run, Path file) {
        try {
            String name = String.valueOf(file.getFileName());
            return name.endsWith(".cq4")
                    ? new Segment(
                            run, LocalDateTime.parse(name, NAME).toEpochSecond(ZoneOffset.UTC) / CYCLE_SECONDS, file)
                    : null;
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    public static Path runDirectory(Path directory, int run) {
        return directory.resolve(String.format(Locale.ROOT, "run-%08d", run));
    }

    /** Returns the run that a directory holds, or 0 if it is something else. */
    static int runOf(Path runDirectory) {
        String name = String.valueOf(runDirectory.getFileName());
        return RUN_NAME.matcher(name).matches() ? Integer.parseInt(name.substring("run-".length())) : 0;
    }

    public static int runOf(long id) {
        return (int) (id >>> 32);
    }

    /** Returns a number that is greater for every later segment. */
    public long id() {
        return id;
    }

    public Path path() {
        return path;
    }

    public Path indexPath() {
        return path.getFileSystem().getPath(path + ".index");
    }

    /** Returns what the whole file holds, if it is finished and its index says so. */
    public @Nullable Span indexedSummary() {
        if (indexedSummary == null && scannedSummary == null) {
            try (IndexReader index = new IndexReader(this)) {
                indexedSummary = index.summary();
            }
        }
        return indexedSummary;
    }

    /** Spares readers in the writer's process from reading the summary back. */
    public void finished(Span summary) {
        indexedSummary = summary;
        finishedByNanos = System.nanoTime();
    }

    /** Returns how long this process has known a finished file, which is its least age however the clock is set. */
    public long millisFinished() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - finishedByNanos);
    }

    /** Returns what can be read of the file so far. It goes by headers alone, and passes over damage. */
    public Span summary() {
        Span summary = indexedSummary();
        if (summary == null) {
            summary = scannedSummary;
        }
        return summary == null ? scan() : summary;
    }

    /** As {@link #summary}, for a file to which nothing more will be written. */
    public Span finalSummary() {
        Span summary = summary();
        scannedSummary = summary;
        return summary;
    }

    /** Returns the sequence after those of earlier files, or -1 if nothing of this one can be read. */
    long firstSequence() {
        if (firstSequence < 0) {
            Span summary = summary();
            firstSequence = summary.end == 0 ? -1 : summary.afterSequence + 1;
        }
        return firstSequence;
    }

    public void delete() throws IOException {
        Files.deleteIfExists(indexPath());
        Files.deleteIfExists(path);
    }

    private Span scan() {
        Span summary = new Span();
        try (IndexReader index = new IndexReader(this);
                SegmentReader reader = new SegmentReader(this)) {
            index.extend(summary);
            reader.seek(summary.end, summary.lastSequence);
            while (true) {
                try {
                    if (reader.next() != SegmentReader.Step.BATCH) {
                        return summary;
                    }
                    summary.extend(reader.span());
                } catch (JournalDamagedException e) {
                    if (!reader.findNextBatch()) {
                        return summary;
                    }
                }
            }
        } catch (NoSuchFileException deleted) {
            return summary;
        } catch (IOException e) {
            throw FileErrors.failure("read", path, e);
        }
    }
}
