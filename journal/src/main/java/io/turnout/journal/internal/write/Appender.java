package io.turnout.journal.internal.write;

import io.turnout.journal.JournalException;
import io.turnout.journal.internal.chronicle.QueueFiles;
import io.turnout.journal.internal.chronicle.Run;
import io.turnout.journal.internal.format.Batch;
import io.turnout.journal.internal.format.Format;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.Mark;
import io.turnout.journal.internal.store.Segment;
import io.turnout.journal.internal.store.SegmentReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;

/** Appends batches to a series of files, for one thread. */
final class Appender implements Closeable {
    /** What a file takes beyond its batches: Chronicle's header, reserved space and the index. */
    private static final int FILE_OVERHEAD_BYTES = 96 << 10;

    private final Catalog catalog;
    private final Disk disk;
    private final Clock clock;
    private final int fileBytes;
    private final ByteBuffer zeros = OpenSegment.newZeros();
    private final ByteBuffer scratch = ByteBuffer.allocateDirect(16 << 10);
    private ByteBuffer view = ByteBuffer.allocate(0);
    private OpenSegment current;
    private Run run;
    private int runNumber;

    /** Starts a run, whose first file follows this sequence and ticket. */
    Appender(Catalog catalog, int runNumber, Disk disk, Clock clock, int fileBytes, Span start) throws IOException {
        this.catalog = catalog;
        this.disk = disk;
        this.clock = clock;
        this.fileBytes = fileBytes;
        disk.awaitRoom(FILE_OVERHEAD_BYTES);
        this.runNumber = runNumber;
        run = new Run(runDirectory(), fileBytes);
        try {
            current = new OpenSegment(segment(), zeros);
            begin(start);
        } catch (IOException | RuntimeException e) {
            run.close();
            throw e;
        }
    }

    OpenSegment current() {
        return current;
    }

    /** Returns the place after the last batch. */
    Mark end() {
        Mark end = new Mark();
        end.setToEndOf(current.segment, current.index.whole());
        return end;
    }

    long millis() {
        return clock.millis();
    }

    /** Tells whether the batch belongs in a new file. One that is larger than a file gets a file to itself. */
    boolean isTooFullFor(Batch batch) {
        Span whole = current.index.whole();
        return !whole.isEmpty() && (long) whole.end + batch.length() + FILE_OVERHEAD_BYTES > fileBytes;
    }

    /** Starts a new file, and returns the finished one, which the caller syncs and closes. */
    OpenSegment roll() throws IOException {
        OpenSegment finished = current;
        disk.awaitRoom(FILE_OVERHEAD_BYTES);
        run.roll();
        current = createSegment();
        finished.index.finish();
        try {
            begin(finished.index.whole());
        } catch (JournalException e) {
            throw e;
        } catch (Exception e) {
            goOnInNewRun(finished, e);
        }
        rewrite(finished, finished.index.whole().end, finished.reserved()); // the mark of the file's end
        return finished;
    }

    /** Appends a batch as it is, whichever journal has made it. */
    void append(Batch batch) throws IOException {
        Span end = current.index.whole();
        if (!batch.span().follows(end.lastSequence, end.lastTicket)) {
            throw new JournalException("a batch that comes after sequence " + batch.span().afterSequence
                    + " and record " + batch.span().afterTicket + " cannot follow sequence " + end.lastSequence
                    + " and record " + end.lastTicket);
        }
        disk.awaitRoom(batch.length());
        write(batch);
        catalog.know(batch.span().lastSequence, batch.span().lastTicket);
    }

    /** Ends the run's last file, and puts it on disk. */
    void finish() throws IOException {
        run.close();
        current.index.finish();
        Recovery.endFile(current.segment, current.index.whole().end);
    }

    @Override
    public void close() throws IOException {
        run.close();
        current.close();
    }

    /** Chronicle cannot go on once it has failed to open a file, as it does when the process is out of handles. */
    private void goOnInNewRun(OpenSegment finished, Exception cause) throws IOException {
        runNumber++;
        for (Exception failure = cause; ; ) {
            close();
            disk.awaitRetry(underlying(failure));
            try {
                current.segment.delete();
                discardRun();
                Recovery.endFile(finished.segment, finished.index.whole().end);
                run = new Run(runDirectory(), fileBytes);
                current = new OpenSegment(segment(), zeros);
                begin(finished.index.whole());
                return;
            } catch (Exception e) { // Chronicle throws checked ones that it does not declare
                failure = e;
            }
        }
    }

    /**
     * Deletes what a failed try at starting this run has left. The next try would wait for ever for the write lock in
     * the metadata, and ten seconds for the header of the empty file.
     */
    private void discardRun() throws IOException {
        Files.deleteIfExists(runDirectory().resolve(QueueFiles.METADATA_FILE));
        Segment.of(runDirectory(), runNumber, 0).delete();
    }

    private Path runDirectory() {
        return Segment.runDirectory(catalog.directory(), runNumber);
    }

    /** Names the file that the next excerpt goes to. */
    private Segment segment() {
        return Segment.of(runDirectory(), runNumber, run.cycle());
    }

    /** Chronicle wraps what the system said in words of its own, which do not name the cause. */
    private static IOException underlying(Throwable failure) {
        Throwable cause = failure.getCause();
        if (cause != null) {
            return underlying(cause);
        }
        return failure instanceof IOException io ? io : new IOException(failure.getMessage(), failure);
    }

    /** Opens a file with an empty batch, so that even one with no event says what came before it. */
    private void begin(Span before) throws IOException {
        write(Batch.emptyAfter(before, clock.millis()));
        catalog.add(current.segment);
    }

    private void write(Batch batch) throws IOException {
        Span span = batch.span();
        view = view.array() == batch.bytes() ? view : ByteBuffer.wrap(batch.bytes());
        int lastEnd = current.index.whole().end;
        for (int done = 0; done < batch.length(); done += Format.MAX_EXCERPT_BYTES) {
            int count = Math.min(batch.length() - done, Format.MAX_EXCERPT_BYTES);
            int offset = run.open();
            try {
                if (done == 0) {
                    run.writeInt(Format.FRAME_MAGIC);
                    run.writeInt(offset - Integer.BYTES);
                    offset += Format.FRAME_BYTES;
                }
                fill(view.limit(done + count).position(done), offset);
            } catch (IOException | RuntimeException | Error e) {
                run.abort();
                throw e;
            }
            run.commit(count);
            rewrite(current, lastEnd, offset); // the excerpt's word and frame, and any header or index before them
            span.end = offset + SegmentReader.aligned(count);
            lastEnd = span.end;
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

    private void rewrite(OpenSegment file, long from, long to) throws IOException {
        while (true) {
            try {
                file.rewrite(from, to, scratch);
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
                return new OpenSegment(segment(), zeros);
            } catch (IOException e) {
                disk.awaitRetry(e);
            }
        }
    }
}
