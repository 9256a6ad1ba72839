package io.turnout.journal.internal.write;

import io.turnout.journal.internal.format.BatchBuilder;
import io.turnout.journal.internal.format.BatchEncoder;
import io.turnout.journal.internal.format.BatchHeader;
import io.turnout.journal.internal.format.Format;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.PrivateFiles;
import io.turnout.journal.internal.store.Segment;
import io.turnout.journal.internal.store.SegmentReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Clock;
import net.openhft.chronicle.bytes.Bytes;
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
 * Appends batches to a Chronicle queue, for one thread. Each run has a new queue, so Chronicle never meets a dead
 * writer's lock or a torn file; and its clock is a count of files, so that it rolls by size and never goes back.
 */
final class Appender implements Closeable {
    /** What a file takes beyond its batches: Chronicle's header, reserved space and the index. */
    private static final int FILE_OVERHEAD_BYTES = 96 << 10;

    private final Catalog catalog;
    private final Disk disk;
    private final Clock clock;
    private final int fileBytes;
    private final int run;
    private final Path runDirectory;
    private final SingleChronicleQueue queue;
    private final ExcerptAppender appender;
    private final ByteBuffer zeros = OpenSegment.newZeros();
    private ByteBuffer view = ByteBuffer.allocate(0);
    private OpenSegment current;
    private int cycle;

    /** Starts a run, whose first file follows this sequence and ticket. */
    Appender(Catalog catalog, int run, Disk disk, Clock clock, int fileBytes, Span start) throws IOException {
        this.catalog = catalog;
        this.run = run;
        this.disk = disk;
        this.clock = clock;
        this.fileBytes = fileBytes;
        disk.awaitRoom(FILE_OVERHEAD_BYTES);
        runDirectory = Segment.runDirectory(catalog.directory(), run);
        PrivateFiles.createDirectory(runDirectory);
        queue = SingleChronicleQueueBuilder.binary(runDirectory)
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
            current = createSegment();
            begin(start);
        } catch (IOException | RuntimeException e) {
            queue.close();
            throw e;
        }
    }

    OpenSegment current() {
        return current;
    }

    /** Tells whether the batch belongs in a new file. One that is larger than a file gets a file to itself. */
    boolean isTooFullFor(BatchBuilder batch) {
        Span whole = current.index.whole();
        return !whole.isEmpty() && (long) whole.end + batch.length() + FILE_OVERHEAD_BYTES > fileBytes;
    }

    /** Starts a new file, and returns the finished one, which the caller syncs and closes. */
    OpenSegment roll() throws IOException {
        OpenSegment finished = current;
        disk.awaitRoom(FILE_OVERHEAD_BYTES);
        cycle++;
        current = createSegment();
        finished.index.finish();
        begin(finished.index.whole());
        return finished;
    }

    void append(BatchBuilder batch) throws IOException {
        disk.awaitRoom(batch.length());
        write(batch.span(), batch.length(), batch);
        catalog.know(batch.span().lastSequence, batch.span().lastTicket);
    }

    /** Ends the run's last file, and puts it on disk. */
    void finish() throws IOException {
        closeQueue();
        current.index.finish();
        Recovery.endFile(current.segment, current.index.whole().end);
    }

    @Override
    public void close() throws IOException {
        closeQueue();
        current.close();
    }

    private void closeQueue() {
        queue.close();
        BackgroundResourceReleaser.releasePendingResources();
    }

    /** Opens a file with an empty batch, so that even one with no event says what came before it. */
    private void begin(Span before) throws IOException {
        Span empty = new Span().startAfter(before.lastSequence, before.lastTicket);
        write(empty, Format.HEADER_BYTES, offset -> BatchHeader.ofEmptyBatch(empty, offset));
        catalog.add(current.segment);
    }

    private void write(Span span, int length, BatchEncoder encoder) throws IOException {
        span.writtenMillis = clock.millis();
        for (int done = 0; done < length; done += Format.MAX_EXCERPT_BYTES) {
            int count = Math.min(length - done, Format.MAX_EXCERPT_BYTES);
            DocumentContext excerpt = appender.writingDocument();
            try {
                Bytes<?> bytes = excerpt.wire().bytes();
                int offset = Math.toIntExact(bytes.writePosition());
                if (done == 0) {
                    byte[] batch = encoder.encode(offset - Integer.BYTES);
                    view = view.array() == batch ? view : ByteBuffer.wrap(batch);
                }
                fill(view.limit(done + count).position(done), offset);
                bytes.writeSkip(count);
                span.end = offset + SegmentReader.aligned(count);
            } catch (IOException | RuntimeException | Error e) {
                excerpt.rollbackOnClose();
                throw e;
            } finally {
                excerpt.close();
            }
        }
        current.index.add(span);
    }

    private void fill(ByteBuffer part, int offset) throws IOException {
        for (int start = part.position(); ; part.position(start)) {
            try {
                current.write(part, offset);
                disk.written();
                return;
            } catch (IOException e) {
                disk.awaitRetry(e);
            }
        }
    }

    private OpenSegment createSegment() throws IOException {
        while (true) {
            try {
                return new OpenSegment(Segment.of(runDirectory, run, cycle), zeros);
            } catch (IOException e) {
                disk.awaitRetry(e);
            }
        }
    }
}
