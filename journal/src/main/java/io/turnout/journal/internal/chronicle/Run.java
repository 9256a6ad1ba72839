package io.turnout.journal.internal.chronicle;

import io.turnout.engine.spi.PrivateFiles;
import io.turnout.journal.internal.format.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import net.openhft.chronicle.bytes.MappedBytes;
import net.openhft.chronicle.bytes.MappedBytesStore;
import net.openhft.chronicle.bytes.SyncMode;
import net.openhft.chronicle.core.io.BackgroundResourceReleaser;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.wire.DocumentContext;
import org.jspecify.annotations.Nullable;

/**
 * One Chronicle queue, for one thread. It is always a new one, so Chronicle never meets a dead writer's lock or a torn
 * file; and its clock is a count of files, so that it rolls by size and never goes back.
 */
public final class Run implements AutoCloseable {
    private final SingleChronicleQueue queue;
    private final ExcerptAppender appender;
    private @Nullable DocumentContext excerpt;
    private int cycle;

    public Run(Path directory, int fileBytes) throws IOException {
        PrivateFiles.createDirectory(directory);
        queue = SingleChronicleQueueBuilder.binary(directory)
                .rollCycle(RollCycles.FIVE_MINUTELY)
                .timeProvider(() -> cycle * QueueFiles.CYCLE_SECONDS * 1000)
                .forceDirectoryListingRefreshIntervalMs(Long.MAX_VALUE)
                .blockSize(Math.max(fileBytes, 8 * Format.MAX_EXCERPT_BYTES))
                .syncMode(SyncMode.NONE)
                .indexCount(512)
                .indexSpacing(16)
                .build();
        try {
            // Chronicle's own syncing promises nothing, and loads native code for a third of a second.
            try (MappedBytes metadata = queue.metaStore().bytes()) {
                metadata.readInt(0); // attaches the view to the mapping
                ((MappedBytesStore) metadata.bytesStore()).syncMode(SyncMode.NONE);
            }
            appender = queue.createAppender();
            appender.singleThreadedCheckDisabled(true); // it is opened and closed on other threads than it writes on
        } catch (Exception e) { // Chronicle throws checked ones that it does not declare
            queue.close();
            throw e;
        }
    }

    /** Returns the number of the file that the next excerpt goes to. */
    public int cycle() {
        return cycle;
    }

    public void roll() {
        cycle++;
    }

    /** Opens an excerpt, and returns the offset in the file at which the caller writes its content. */
    public int open() {
        excerpt = appender.writingDocument();
        return Math.toIntExact(excerpt.wire().bytes().writePosition());
    }

    /** Adds a number to the open excerpt, through the mapping. */
    public void writeInt(int value) {
        opened().wire().bytes().writeInt(value);
    }

    /** Makes the excerpt readable, with so many more bytes that the caller has written to the file. */
    public void commit(int written) {
        opened().wire().bytes().writeSkip(written);
        opened().close();
    }

    public void abort() {
        opened().rollbackOnClose();
        opened().close();
    }

    private DocumentContext opened() {
        return Objects.requireNonNull(excerpt);
    }

    @Override
    public void close() {
        queue.close();
        BackgroundResourceReleaser.releasePendingResources();
    }
}
