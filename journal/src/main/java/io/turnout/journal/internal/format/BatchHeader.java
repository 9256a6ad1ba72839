package io.turnout.journal.internal.format;

import static io.turnout.journal.internal.format.Bytes.checksum;
import static io.turnout.journal.internal.format.Bytes.getInt;
import static io.turnout.journal.internal.format.Bytes.putInt;

import java.util.zip.CRC32C;

/** Writes and checks the header of a batch. It names its own offset, so one inside an event's body never passes. */
public final class BatchHeader {
    private BatchHeader() {}

    /** Writes the header of the batch whose events and records follow it in the array. */
    public static void write(CRC32C crc, Span span, int offset, byte[] batch, int length, int recordBytes) {
        int eventBytes = length - Format.HEADER_BYTES - recordBytes;
        putInt(batch, 0, Format.BATCH_MAGIC);
        span.encode(batch, Format.HEADER_SPAN);
        putInt(batch, Format.HEADER_OFFSET, offset);
        putInt(batch, Format.HEADER_EVENT_BYTES, eventBytes);
        putInt(batch, Format.HEADER_EVENT_CHECKSUM, checksum(crc, batch, Format.HEADER_BYTES, eventBytes));
        putInt(batch, Format.HEADER_RECORD_BYTES, recordBytes);
        putInt(batch, Format.HEADER_RECORD_CHECKSUM, checksum(crc, batch, length - recordBytes, recordBytes));
        putInt(batch, Format.HEADER_CHECKSUM, ownChecksum(crc, batch));
    }

    public static boolean isIntact(CRC32C crc, byte[] header, int offset) {
        return getInt(header, 0) == Format.BATCH_MAGIC
                && getInt(header, Format.HEADER_OFFSET) == offset
                && getInt(header, Format.HEADER_CHECKSUM) == ownChecksum(crc, header);
    }

    private static int ownChecksum(CRC32C crc, byte[] header) {
        return checksum(crc, header, Format.HEADER_SPAN, Format.HEADER_BYTES - Format.HEADER_SPAN);
    }
}
