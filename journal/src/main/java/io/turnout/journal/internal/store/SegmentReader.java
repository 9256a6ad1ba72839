package io.turnout.journal.internal.store;

import static io.turnout.journal.internal.format.Bytes.getInt;

import io.turnout.journal.Damage;
import io.turnout.journal.JournalDamagedException;
import io.turnout.journal.internal.format.BatchHeader;
import io.turnout.journal.internal.format.Bytes;
import io.turnout.journal.internal.format.Format;
import io.turnout.journal.internal.format.Span;
import java.io.IOException;
import java.util.zip.CRC32C;
import net.openhft.chronicle.wire.Wires;

/**
 * Steps through the batches of one segment, for one thread. It walks Chronicle's excerpts itself, trusting no length:
 * a tailer would follow a damaged one anywhere, and could not find its way back.
 */
public final class SegmentReader implements AutoCloseable {
    /** What the reader came to. */
    public enum Step {
        BATCH,
        /** No more is written here yet. */
        PENDING,
        /** The file is finished. */
        END
    }

    /** Chronicle's mark for the end of a file. */
    public static final int END_OF_FILE = Wires.END_OF_DATA;
    /** More than any of Chronicle's index arrays takes. */
    public static final int MAX_METADATA_BYTES = 6 << 10;

    private static final int WORD = Integer.BYTES;

    private final Segment segment;
    private final MappedFile file;
    private final byte[] header = new byte[Format.HEADER_BYTES];
    private final Span span = new Span();
    private final CRC32C crc = new CRC32C();
    private int excerpt;
    private int start;
    private int position;

    public SegmentReader(Segment segment) throws IOException {
        this.segment = segment;
        file = new MappedFile(segment.path());
    }

    public Segment segment() {
        return segment;
    }

    /** Returns the offset of what {@link #next} last came to. */
    public int start() {
        return start;
    }

    public int position() {
        return position;
    }

    /** Moves to the end of a batch, up to which this was the last sequence. */
    public void seek(int offset, long lastSequence) {
        position = offset;
        span.lastSequence = lastSequence;
    }

    /** Describes the current batch. */
    public Span span() {
        return span;
    }

    /** Moves to the next batch, if all of it is written, and checks its header. */
    public Step next() {
        int word = nextExcerpt(position);
        start = excerpt;
        if (word == END_OF_FILE) {
            return Step.END;
        }
        if (!isComplete(word)) {
            return Step.PENDING;
        }
        if (!readHeader(start)) {
            throw damage(span.lastSequence, "a batch's header does not match its checksum");
        }
        long remaining = (long) Format.HEADER_BYTES + eventBytes() + recordBytes();
        int at = start;
        while (remaining > 0) {
            word = nextExcerpt(at);
            at = excerpt;
            int length = (int) Math.min(remaining, Format.MAX_EXCERPT_BYTES);
            if (!isComplete(word)) {
                return Step.PENDING;
            }
            if (word != length || !file.reaches((long) at + WORD + length)) {
                throw damage(span.lastSequence, "a batch is cut short, or has the wrong length");
            }
            at += WORD + aligned(length);
            remaining -= length;
        }
        span.decode(header, Format.HEADER_SPAN);
        span.end = at;
        position = at;
        return Step.BATCH;
    }

    /** Returns where an excerpt after the batch that ends here would start. */
    public int excerptAfter(int offset) {
        nextExcerpt(offset);
        return excerpt;
    }

    public int eventBytes() {
        return getInt(header, Format.HEADER_EVENT_BYTES);
    }

    public int recordBytes() {
        return getInt(header, Format.HEADER_RECORD_BYTES);
    }

    /** Copies the batch's events to the buffer, or to a longer one, checks them and returns that buffer. */
    public byte[] readEvents(byte[] buffer) {
        return read(0, eventBytes(), Format.HEADER_EVENT_CHECKSUM, buffer, "events");
    }

    /** As {@link #readEvents}, for the records. */
    public byte[] readRecords(byte[] buffer) {
        return read(eventBytes(), recordBytes(), Format.HEADER_RECORD_CHECKSUM, buffer, "records");
    }

    /** Moves to before the first intact header after {@link #start}, or returns false if there is none. */
    public boolean findNextBatch() {
        for (int at = start + WORD; file.reaches((long) at + WORD + Format.HEADER_BYTES); at += WORD) {
            if (file.getIntAcquire(at + WORD) == Format.BATCH_MAGIC && readHeader(at)) {
                position = at;
                return true;
            }
        }
        return false;
    }

    public JournalDamagedException damage(long afterSequence, String cause) {
        return new JournalDamagedException(new Damage(segment.path(), start, afterSequence, cause));
    }

    @Override
    public void close() {
        file.close();
    }

    public static int aligned(int length) {
        return (length + WORD - 1) & -WORD;
    }

    private boolean readHeader(int at) {
        if (!file.reaches((long) at + WORD + Format.HEADER_BYTES)) {
            return false;
        }
        file.copy(at + WORD, header, 0, Format.HEADER_BYTES);
        return BatchHeader.isIntact(crc, header, at);
    }

    private byte[] read(int offset, int length, int checksumField, byte[] buffer, String what) {
        byte[] target = Bytes.atLeast(buffer, length);
        int skip = Format.HEADER_BYTES + offset;
        for (int at = start, copied = 0; copied < length; at += WORD + Format.MAX_EXCERPT_BYTES) {
            nextExcerpt(at);
            at = excerpt;
            int count = Math.min(length - copied, Format.MAX_EXCERPT_BYTES - skip);
            if (count > 0) {
                file.copy(at + WORD + skip, target, copied, count);
                copied += count;
            }
            skip = Math.max(0, skip - Format.MAX_EXCERPT_BYTES);
        }
        if (Bytes.checksum(crc, target, 0, length) != getInt(header, checksumField)) {
            throw damage(span.afterSequence, "a batch's " + what + " do not match their checksum");
        }
        return target;
    }

    /**
     * Passes over Chronicle's file header and index arrays, unless one would lead astray. Returns the word that starts
     * what comes next, and leaves its offset in {@code excerpt}.
     */
    private int nextExcerpt(int from) {
        excerpt = from;
        while (true) {
            int word = wordAt(excerpt);
            int length = aligned(word & Wires.LENGTH_MASK);
            if (word < Wires.META_DATA || length > MAX_METADATA_BYTES || wordAt(excerpt + WORD) == Format.BATCH_MAGIC) {
                return word;
            }
            excerpt += WORD + length;
        }
    }

    private int wordAt(int offset) {
        return file.reaches((long) offset + WORD) ? file.getIntAcquire(offset) : 0;
    }

    private static boolean isComplete(int word) {
        return word > 0;
    }
}
