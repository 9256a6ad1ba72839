package io.turnout.journal.internal.store;

import io.turnout.engine.spi.PrivateFiles;
import io.turnout.journal.internal.format.Bytes;
import io.turnout.journal.internal.format.Span;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.zip.CRC32C;

/**
 * Writes a segment's index: an entry for every so many bytes of batches, and at the end one for the whole file. Readers
 * do without an index that is short, damaged or missing, so it is never synced, and is given up on a full disk.
 */
public final class IndexWriter implements Closeable {
    static final int SPACING_BYTES = 512 << 10;
    // An entry is a span, its end (negated for the whole file's), and a checksum.
    static final int ENTRY_END = Span.BYTES;
    static final int ENTRY_CHECKSUM = ENTRY_END + Integer.BYTES;
    static final int ENTRY_BYTES = ENTRY_CHECKSUM + Integer.BYTES;

    private final Segment segment;
    private final FileOutputStream out;
    private final Span whole = new Span();
    private final Span pending = new Span();
    private final byte[] entry = new byte[ENTRY_BYTES];
    private final CRC32C crc = new CRC32C();
    private int indexedEnd;
    private boolean abandoned;

    public IndexWriter(Segment segment) throws IOException {
        this.segment = segment;
        out = new FileOutputStream(PrivateFiles.createFile(segment.indexPath()).toFile());
    }

    public void add(Span batch) {
        whole.extend(batch);
        pending.extend(batch);
        if (pending.end - indexedEnd >= SPACING_BYTES) {
            writePending();
        }
    }

    /** Returns all that was added. */
    public Span whole() {
        return whole;
    }

    /** Marks the segment as finished. */
    public void finish() {
        if (pending.end != 0) {
            writePending();
        }
        write(whole, -whole.end);
        segment.finished(whole);
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    private void writePending() {
        write(pending, pending.end);
        indexedEnd = pending.end;
        pending.end = 0;
    }

    private void write(Span span, int end) {
        span.encode(entry, 0);
        Bytes.putInt(entry, ENTRY_END, end);
        Bytes.putInt(entry, ENTRY_CHECKSUM, Bytes.checksum(crc, entry, 0, ENTRY_CHECKSUM));
        try {
            if (!abandoned) {
                out.write(entry);
            }
        } catch (IOException e) {
            abandoned = true;
        }
    }
}
