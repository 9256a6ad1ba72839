package io.turnout.journal.internal.write;

import io.turnout.journal.JournalException;
import io.turnout.journal.internal.format.BatchBuilder;
import io.turnout.journal.internal.format.BatchEncoder;
import io.turnout.journal.internal.format.BatchHeader;
import io.turnout.journal.internal.format.Format;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.SegmentReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Clock;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.wire.DocumentContext;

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

    /** Starts a run, whose first file follows this sequence and ticket. */
    Appender(Catalog catalog, int runNumber, Disk disk, Clock clock, int fileBytes, Span start) throws IOException {
        this.catalog = catalog;
        this.disk = disk;
        this.clock = clock;
        this.fileBytes = fileBytes;
        disk.awaitRoom(FILE_OVERHEAD_BYTES);
        run = new Run(catalog.directory(), runNumber, fileBytes);
        try {
            current = new OpenSegment(run.segment(), zeros);
            begin(start);
        } catch (IOException | RuntimeException e) {
            run.close();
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

    void append(BatchBuilder batch) throws IOException {
        disk.awaitRoom(batch.length());
        write(batch.span(), batch.length(), batch);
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
        int number = run.number + 1;
        for (Exception failure = cause; ; ) {
            close();
            disk.awaitRetry(underlying(failure));
            try {
                current.segment.delete();
                Run.discard(catalog.directory(), number);
                Recovery.endFile(finished.segment, finished.index.whole().end);
                run = new Run(catalog.directory(), number, fileBytes);
                current = new OpenSegment(run.segment(), zeros);
                begin(finished.index.whole());
                return;
            } catch (Exception e) { // Chronicle throws checked ones that it does not declare
                failure = e;
            }
        }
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
        Span empty = new Span().startAfter(before.lastSequence, before.lastTicket);
        write(empty, Format.HEADER_BYTES, offset -> BatchHeader.ofEmptyBatch(empty, offset));
        catalog.add(current.segment);
    }

    private void write(Span span, int length, BatchEncoder encoder) throws IOException {
        span.writtenMillis = clock.millis();
        int lastEnd = current.index.whole().end;
        for (int done = 0; done < length; done += Format.MAX_EXCERPT_BYTES) {
            int count = Math.min(length - done, Format.MAX_EXCERPT_BYTES);
            int offset;
            DocumentContext excerpt = run.openExcerpt();
            try {
                Bytes<?> bytes = excerpt.wire().bytes();
                offset = Math.toIntExact(bytes.writePosition());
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
            rewrite(current, lastEnd, offset); // the word that commits the excerpt, and any header or index before it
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
                return new OpenSegment(run.segment(), zeros);
            } catch (IOException e) {
                disk.awaitRetry(e);
            }
        }
    }
}
