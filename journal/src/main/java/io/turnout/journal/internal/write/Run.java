package io.turnout.journal.internal.write;

import io.turnout.engine.spi.PrivateFiles;
import io.turnout.journal.internal.format.Format;
import io.turnout.journal.internal.store.Segment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import net.openhft.chronicle.bytes.MappedBytes;
import net.openhft.chronicle.bytes.MappedBytesStore;
import net.openhft.chronicle.bytes.SyncMode;
import net.openhft.chronicle.core.io.BackgroundResourceReleaser;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.wire.DocumentContext;

/**
 * One Chronicle queue, for one thread. It is always a new one, so Chronicle never meets a dead writer's lock or a torn
 * file; and its clock is a count of files, so that it rolls by size and never goes back.
 */
final class Run implements AutoCloseable {
    final int number;

    private final Path directory;
    private final SingleChronicleQueue queue;
    private final ExcerptAppender appender;
    private int cycle;

    Run(Path journal, int number, int fileBytes) throws IOException {
        this.number = number;
        directory = Segment.runDirectory(journal, number);
        PrivateFiles.createDirectory(directory);
        queue = SingleChronicleQueueBuilder.binary(directory)
                .rollCycle(RollCycles.FIVE_MINUTELY)
                .timeProvider(() -> cycle * Segment.CYCLE_SECONDS * 1000)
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

    /**
     * Deletes what a failed try at starting this run has left. The next try would wait for ever for the write lock in
     * the metadata, and ten seconds for the header of the empty file.
     */
    static void discard(Path journal, int number) throws IOException {
        Path directory = Segment.runDirectory(journal, number);
        Files.deleteIfExists(directory.resolve(SingleChronicleQueue.QUEUE_METADATA_FILE));
        Segment.of(directory, number, 0).delete();
    }

    /** Names the file that the next excerpt goes to. */
    Segment segment() {
        return Segment.of(directory, number, cycle);
    }

    void roll() {
        cycle++;
    }

    DocumentContext openExcerpt() {
        return appender.writingDocument();
    }

    @Override
    public void close() {
        queue.close();
        BackgroundResourceReleaser.releasePendingResources();
    }
}
