package io.turnout.journal;

import io.turnout.engine.Engine;
import io.turnout.engine.spi.PatternSet;
import io.turnout.journal.internal.write.AttachedJournal;
import io.turnout.journal.internal.write.Options;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A journal's options. Start at {@link Journal#builder}. */
public final class JournalBuilder {
    private static final int FEWEST_FILES_IN_HISTORY = 4;

    private final Path directory;
    private long retainBytes = Long.MAX_VALUE;
    private long retainMillis = Long.MAX_VALUE;
    private long fileBytes;
    private long minFreeBytes = 64 << 20;
    private long syncIntervalNanos = TimeUnit.SECONDS.toNanos(1);
    private List<String> patterns = List.of();
    private Clock clock = Clock.systemUTC();

    JournalBuilder(Path directory) {
        this.directory = directory;
    }

    /**
     * Deletes the oldest files to stay within this size, at least 4 MiB, but never what a durable queue or named cursor
     * needs. A journal with a limit also deletes to keep its disk's floor free. By default there is no limit.
     */
    public JournalBuilder retainBytes(long bytes) {
        if (bytes < (long) FEWEST_FILES_IN_HISTORY * Options.MIN_FILE_BYTES) {
            throw new IllegalArgumentException(
                    "the journal's size limit must be at least 4 MiB, not " + bytes + " bytes");
        }
        retainBytes = bytes;
        return this;
    }

    /** Deletes each file once all in it was recorded this long ago, on the same terms. By default there is no limit. */
    public JournalBuilder retainFor(Duration age) {
        retainMillis = TimeUnit.MILLISECONDS.convert(positive("age limit", age));
        return this;
    }

    /** Sets the size of a file, from 1 to 256 MiB. The default is an eighth of the size limit, within that range. */
    public JournalBuilder fileBytes(long bytes) {
        if (bytes < Options.MIN_FILE_BYTES || bytes > Options.MAX_FILE_BYTES) {
            throw new IllegalArgumentException("the journal's files must be 1 to 256 MiB, not " + bytes + " bytes");
        }
        fileBytes = bytes;
        return this;
    }

    /** Records only the events whose key fits one of these topic patterns, and those that a durable queue needs. */
    public JournalBuilder record(List<String> patterns) {
        PatternSet.of(patterns); // refuses a bad one now
        this.patterns = List.copyOf(patterns);
        return this;
    }

    public JournalBuilder record(String... patterns) {
        return record(List.of(patterns));
    }

    /** Sets the floor of free space under which publishers are held back: at least 16 MiB, and 64 MiB by default. */
    public JournalBuilder minFreeBytes(long bytes) {
        minFreeBytes = Options.checkFloor(bytes);
        return this;
    }

    /** Sets how often events are synced when nobody waits for them: by default, every second. */
    public JournalBuilder syncInterval(Duration interval) {
        syncIntervalNanos = TimeUnit.NANOSECONDS.convert(positive("sync interval", interval));
        return this;
    }

    /** Sets the clock by which files age. */
    public JournalBuilder clock(Clock clock) {
        this.clock = clock;
        return this;
    }

    /** As {@link Journal#attach}, with these options. */
    public Journal attach(Engine engine) {
        if (fileBytes > retainBytes / FEWEST_FILES_IN_HISTORY) {
            throw new IllegalArgumentException(
                    "the journal's size limit must be at least four times the size of a file");
        }
        int size = fileBytes == 0 ? Options.fileBytesWithin(retainBytes) : (int) fileBytes;
        return AttachedJournal.attach(
                engine,
                new Options(
                        directory, retainBytes, retainMillis, size, minFreeBytes, syncIntervalNanos, patterns, clock));
    }

    private static Duration positive(String name, Duration duration) {
        if (duration.compareTo(Duration.ofMillis(1)) < 0) {
            throw new IllegalArgumentException("the journal's " + name + " must be at least 1 ms, not " + duration);
        }
        return duration;
    }
}
