package io.turnout.journal.internal.format;

import io.turnout.journal.JournalException;
import java.util.zip.CRC32C;

/**
 * A whole batch in memory: all that passes from the recorder to the files. It says nothing of where it lies, so any
 * journal that ends where its span starts can append it as it is. It is reused, by one thread.
 */
public final class Batch {
    private final Span span = new Span();
    private final CRC32C crc = new CRC32C();
    private byte[] bytes = {};
    private int length;

    /** Returns a batch with no event and no record, which follows this span. */
    public static Batch emptyAfter(Span before, long writtenMillis) {
        Span span = new Span().startAfter(before.lastSequence, before.lastTicket);
        span.writtenMillis = writtenMillis;
        byte[] header = new byte[Format.HEADER_BYTES];
        BatchHeader.write(new CRC32C(), span, 0, header, 0, 0, 0);
        return new Batch().wrap(header, header.length);
    }

    /**
     * Becomes the batch at the start of the array, which is not copied.
     *
     * @throws JournalException if its header is not intact, or gives another length
     */
    public Batch wrap(byte[] batch, int batchLength) {
        if (batchLength < Format.HEADER_BYTES
                || !BatchHeader.isIntact(crc, batch, Format.BATCH_MAGIC, Format.HEADER_BYTES)
                || Format.HEADER_BYTES + BatchHeader.contentBytes(batch) != batchLength) {
            throw new JournalException("these " + batchLength + " bytes are not a batch of format " + Format.VERSION);
        }
        bytes = batch;
        length = batchLength;
        span.decode(batch, Format.HEADER_SPAN);
        return this;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    public Span span() {
        return span;
    }
}
