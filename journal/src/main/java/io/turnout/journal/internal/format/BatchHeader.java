package io.turnout.journal.internal.format;

import static io.turnout.journal.internal.format.Bytes.checksum;
import static io.turnout.journal.internal.format.Bytes.getInt;
import static io.turnout.journal.internal.format.Bytes.putInt;

import java.util.zip.CRC32C;

/** Writes and checks the header of a batch. */
public final class BatchHeader {
    private BatchHeader() {}

    /** Writes the header of the batch whose data, table and records follow it in the array. */
    static void write(
            CRC32C crc, Span span, int dictionary, byte[] batch, int dataBytes, int tableBytes, int recordBytes) {
        int table = Format.HEADER_BYTES + dataBytes;
        putInt(batch, 0, Format.BATCH_MAGIC);
        span.encode(batch, Format.HEADER_SPAN);
        putInt(batch, Format.HEADER_FEATURES, 0);
        putInt(batch, Format.HEADER_DATA_BYTES, dataBytes);
        putInt(batch, Format.HEADER_TABLE_BYTES, tableBytes);
        putInt(batch, Format.HEADER_TABLE_CHECKSUM, checksum(crc, batch, table, tableBytes));
        putInt(batch, Format.HEADER_RECORD_BYTES, recordBytes);
        putInt(batch, Format.HEADER_RECORD_CHECKSUM, checksum(crc, batch, table + tableBytes, recordBytes));
        Bytes.putLong(batch, Format.HEADER_TERM, 0);
        putInt(batch, Format.HEADER_DICTIONARY, dictionary);
        putInt(batch, Format.HEADER_CHECKSUM, ownChecksum(crc, batch, Format.HEADER_BYTES));
    }

    /** Checks a header of the format that has this magic number and length. */
    public static boolean isIntact(CRC32C crc, byte[] header, int magic, int length) {
        return getInt(header, 0) == magic
                && getInt(header, Format.HEADER_CHECKSUM) == ownChecksum(crc, header, length)
                && lengthsAgree(header);
    }

    /** Returns the length of the data, the table and the records together. */
    public static long contentBytes(byte[] header) {
        return (long) getInt(header, Format.HEADER_DATA_BYTES)
                + getInt(header, Format.HEADER_TABLE_BYTES)
                + getInt(header, Format.HEADER_RECORD_BYTES);
    }

    private static boolean lengthsAgree(byte[] header) {
        int data = getInt(header, Format.HEADER_DATA_BYTES);
        int table = getInt(header, Format.HEADER_TABLE_BYTES);
        int records = getInt(header, Format.HEADER_RECORD_BYTES);
        int events = getInt(header, Format.HEADER_SPAN + Span.EVENTS);
        return (data | table | records | events) >= 0
                && contentBytes(header) < Integer.MAX_VALUE - Format.BLOCK_BYTES
                && Format.blockChecksumBytes(data) + (long) events * Format.ROW_BYTES <= table;
    }

    private static int ownChecksum(CRC32C crc, byte[] header, int length) {
        return checksum(crc, header, Format.HEADER_SPAN, length - Format.HEADER_SPAN);
    }
}
