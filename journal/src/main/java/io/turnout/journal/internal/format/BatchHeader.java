package io.turnout.journal.internal.format;

import static io.turnout.journal.internal.format.Bytes.checksum;
import static io.turnout.journal.internal.format.Bytes.getInt;
import static io.turnout.journal.internal.format.Bytes.putInt;

import java.util.zip.CRC32C;

/** Writes and checks the header of a batch. It names its own offset, so one inside an event's body never passes. */
public final class BatchHeader {
    private BatchHeader() {}

    /** Writes the header of the batch whose data, table and records follow it in the array. */
    static void write(CRC32C crc, Span span, int offset, byte[] batch, int dataBytes, int tableBytes, int recordBytes) {
        int table = Format.HEADER_BYTES + dataBytes;
        putInt(batch, 0, Format.BATCH_MAGIC);
        span.encode(batch, Format.HEADER_SPAN);
        putInt(batch, Format.HEADER_OFFSET, offset);
        putInt(batch, Format.HEADER_DATA_BYTES, dataBytes);
        putInt(batch, Format.HEADER_TABLE_BYTES, tableBytes);
        putInt(batch, Format.HEADER_TABLE_CHECKSUM, checksum(crc, batch, table, tableBytes));
        putInt(batch, Format.HEADER_RECORD_BYTES, recordBytes);
        putInt(batch, Format.HEADER_RECORD_CHECKSUM, checksum(crc, batch, table + tableBytes, recordBytes));
        putInt(batch, Format.HEADER_CHECKSUM, ownChecksum(crc, batch));
    }

    public static byte[] ofEmptyBatch(Span span, int offset) {
        byte[] header = new byte[Format.HEADER_BYTES];
        write(new CRC32C(), span, offset, header, 0, 0, 0);
        return header;
    }

    public static boolean isIntact(CRC32C crc, byte[] header, int offset) {
        return getInt(header, 0) == Format.BATCH_MAGIC
                && getInt(header, Format.HEADER_OFFSET) == offset
                && getInt(header, Format.HEADER_CHECKSUM) == ownChecksum(crc, header)
                && lengthsAgree(header);
    }

    private static boolean lengthsAgree(byte[] header) {
        int data = getInt(header, Format.HEADER_DATA_BYTES);
        int table = getInt(header, Format.HEADER_TABLE_BYTES);
        int records = getInt(header, Format.HEADER_RECORD_BYTES);
        int events = getInt(header, Format.HEADER_SPAN + Span.EVENTS);
        return (data | table | records | events) >= 0
                && (long) data + table + records < Integer.MAX_VALUE - Format.BLOCK_BYTES
                && Format.blockChecksumBytes(data) + (long) events * Format.ROW_BYTES <= table;
    }

    private static int ownChecksum(CRC32C crc, byte[] header) {
        return checksum(crc, header, Format.HEADER_SPAN, Format.HEADER_BYTES - Format.HEADER_SPAN);
    }
}
