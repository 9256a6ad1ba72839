package io.turnout.journal.internal.store;

import static io.turnout.journal.internal.format.Bytes.getInt;

import io.turnout.journal.Damage;
import io.turnout.journal.JournalDamagedException;
import io.turnout.journal.internal.chronicle.QueueFiles;
import io.turnout.journal.internal.format.BatchHeader;
import io.turnout.journal.internal.format.Bytes;
import io.turnout.journal.internal.format.Feature;
import io.turnout.journal.internal.format.Format;
import io.turnout.journal.internal.format.RecordDecoder;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.format.StoredBatch;
import java.io.IOException;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * Steps through the batches of one segment, for one thread. It walks Chronicle's excerpts itself, trusting no length:
 * a tailer would follow a damaged one anywhere, and could not find its way back.
 */
public final class SegmentReader implements StoredBatch, AutoCloseable {
    /** What the reader came to. */
    public enum Step {
        BATCH,
        /** No more is written here yet. */
        PENDING,
        /** The file is finished. */
        END
    }

    private static final int WORD = Integer.BYTES;

    private final Segment segment;
    private final MappedFile file;
    private final byte[] header = new byte[Format.HEADER_BYTES];
    private final Span span = new Span();
    private final CRC32C crc = new CRC32C();
    /** Where the content of each of the batch's excerpts starts. */
    private int[] parts = new int[1];

    // These differ between the formats.
    private int frameBytes;
    private int headerBytes;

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

    @Override
    public Span span() {
        return span;
    }

    /** Moves to the next batch, if all of it is written, and checks its header. */
    public Step next() {
        int word = nextExcerpt(position);
        start = excerpt;
        if (word == QueueFiles.END_OF_FILE) {
            return Step.END;
        }
        if (!isComplete(word)) {
            return Step.PENDING;
        }
        if (!readHeader(start)) {
            throw damage(span.lastSequence, "a batch's header does not match its checksum");
        }
        if (frameBytes > 0) {
            Feature.checkReadable(getInt(header, Format.HEADER_FEATURES), segment.path());
        }
        long remaining = headerBytes + BatchHeader.contentBytes(header);
        int at = start;
        for (int part = 0; remaining > 0; part++) {
            word = nextExcerpt(at);
            at = excerpt;
            int length = (int) Math.min(remaining, Format.MAX_EXCERPT_BYTES);
            if (!isComplete(word)) {
                return Step.PENDING;
            }
            int frame = part == 0 ? frameBytes : 0;
            if (word != frame + length || !file.reaches((long) at + WORD + word)) {
                throw damage(span.lastSequence, "a batch is cut short, or has the wrong length");
            }
            parts = part < parts.length ? parts : Arrays.copyOf(parts, 2 * part);
            parts[part] = at + WORD + frame;
            at += WORD + aligned(word);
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

    @Override
    public int dictionary() {
        return frameBytes == 0 ? 0 : getInt(header, Format.HEADER_DICTIONARY);
    }

    @Override
    public int dataBytes() {
        return getInt(header, Format.HEADER_DATA_BYTES);
    }

    public int recordBytes() {
        return getInt(header, Format.HEADER_RECORD_BYTES);
    }

    @Override
    public byte[] readTable(byte[] buffer) {
        byte[] target = Bytes.atLeast(buffer, dataBytes() + tableBytes());
        int checksum = getInt(header, Format.HEADER_TABLE_CHECKSUM);
        read(dataBytes(), target, dataBytes(), tableBytes(), checksum, span.afterSequence, "a table of events");
        return target;
    }

    @Override
    public int readData(byte[] buffer, int fromBlockStart, int to, long afterSequence) {
        int dataBytes = dataBytes();
        int at = fromBlockStart;
        while (at < to) {
            int length = Math.min(Format.BLOCK_BYTES, dataBytes - at);
            int checksum = getInt(buffer, dataBytes + at / Format.BLOCK_BYTES * Integer.BYTES);
            read(at, buffer, at, length, checksum, afterSequence, "a block of events");
            at += length;
        }
        return at;
    }

    /** Returns the buffer, or a longer one, with the batch's records at its start. */
    public byte[] readRecords(byte[] buffer) {
        byte[] target = Bytes.atLeast(buffer, recordBytes());
        int checksum = getInt(header, Format.HEADER_RECORD_CHECKSUM);
        read(dataBytes() + tableBytes(), target, 0, recordBytes(), checksum, span.lastSequence, "a run of records");
        int kind = RecordDecoder.highestKind(target, recordBytes(), span.records);
        if (kind < 0) {
            throw damage(span.lastSequence, "a run of records does not fit its batch");
        }
        if (kind > Format.TABLE_CHECKPOINT) {
            throw Feature.unknownRecord(kind, segment.path());
        }
        return target;
    }

    /** Returns a copy of the whole batch as it is stored. Only its header has been checked. */
    public byte[] readVerbatim() {
        byte[] batch = new byte[headerBytes + (int) BatchHeader.contentBytes(header)];
        copy(0, batch, 0, batch.length);
        return batch;
    }

    /** Moves to before the first intact header after {@link #start}, or returns false if there is none. */
    public boolean findNextBatch() {
        for (int at = start + WORD; file.reaches((long) at + WORD + Format.FORMAT_1_HEADER_BYTES); at += WORD) {
            if (startsBatch(file.getIntAcquire(at + WORD)) && readHeader(at)) {
                position = at;
                return true;
            }
        }
        return false;
    }

    @Override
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

    /** Reads the header in the excerpt at this offset, and tells whether it is intact and was written there. */
    private boolean readHeader(int at) {
        boolean framed = wordAt(at + WORD) == Format.FRAME_MAGIC;
        frameBytes = framed ? Format.FRAME_BYTES : 0;
        headerBytes = framed ? Format.HEADER_BYTES : Format.FORMAT_1_HEADER_BYTES;
        if (!file.reaches((long) at + WORD + frameBytes + headerBytes)) {
            return false;
        }
        file.copy(at + WORD + frameBytes, header, 0, headerBytes);
        int offset = framed ? wordAt(at + 2 * WORD) : getInt(header, Format.FORMAT_1_HEADER_OFFSET);
        int magic = framed ? Format.BATCH_MAGIC : Format.FORMAT_1_BATCH_MAGIC;
        return offset == at && BatchHeader.isIntact(crc, header, magic, headerBytes);
    }

    @Override
    public int tableBytes() {
        return getInt(header, Format.HEADER_TABLE_BYTES);
    }

    /** Copies and checks bytes of the batch, counted from the end of its header. */
    private void read(int from, byte[] target, int targetOffset, int length, int checksum, long after, String what) {
        copy(headerBytes + from, target, targetOffset, length);
        if (Bytes.checksum(crc, target, targetOffset, length) != checksum) {
            int offset = offsetOf(headerBytes + from);
            throw new JournalDamagedException(
                    new Damage(segment.path(), offset, after, what + " does not match its checksum"));
        }
    }

    private void copy(int inBatch, byte[] target, int targetOffset, int length) {
        for (int copied = 0; copied < length; ) {
            int at = inBatch + copied;
            int count = Math.min(length - copied, Format.MAX_EXCERPT_BYTES - at % Format.MAX_EXCERPT_BYTES);
            file.copy(offsetOf(at), target, targetOffset + copied, count);
            copied += count;
        }
    }

    private int offsetOf(int inBatch) {
        return parts[inBatch / Format.MAX_EXCERPT_BYTES] + inBatch % Format.MAX_EXCERPT_BYTES;
    }

    /**
     * Passes over Chronicle's file header and index arrays, unless one would lead astray. Returns the word that starts
     * what comes next, and leaves its offset in {@code excerpt}.
     */
    private int nextExcerpt(int from) {
        excerpt = from;
        while (true) {
            int word = wordAt(excerpt);
            int length = aligned(word & QueueFiles.LENGTH_MASK);
            if (word < QueueFiles.METADATA
                    || length > QueueFiles.MAX_METADATA_BYTES
                    || startsBatch(wordAt(excerpt + WORD))) {
                return word;
            }
            excerpt += WORD + length;
        }
    }

    private int wordAt(int offset) {
        return file.reaches((long) offset + WORD) ? file.getIntAcquire(offset) : 0;
    }

    private static boolean startsBatch(int word) {
        return word == Format.FRAME_MAGIC || word == Format.FORMAT_1_BATCH_MAGIC;
    }

    private static boolean isComplete(int word) {
        return word > 0;
    }
}
