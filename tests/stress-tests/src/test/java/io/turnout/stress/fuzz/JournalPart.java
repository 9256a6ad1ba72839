package io.turnout.stress.fuzz;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.turnout.journal.internal.format.Format;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * A stretch of a journal's file that is worth changing, as docs/journal-format.md lays it out.
 *
 * @param origin where the batch, index entry or sector that holds it starts
 */
record JournalPart(Kind kind, Path file, int origin, int start, int length) {
    private static final int SECTOR_BYTES = 512;
    private static final int USED_SECTOR_BYTES = 128;
    private static final int INDEX_ENTRY_BYTES = 72;

    enum Kind {
        HEADER,
        DATA,
        TABLE,
        RECORDS,
        INDEX_ENTRY,
        SECTOR
    }

    static List<JournalPart> in(Path file, byte[] content) {
        ByteBuffer bytes = ByteBuffer.wrap(content).order(LITTLE_ENDIAN);
        List<JournalPart> parts = new ArrayList<>();
        if (file.toString().endsWith(".index")) {
            for (int at = 0; at < content.length; at += INDEX_ENTRY_BYTES) {
                parts.add(new JournalPart(Kind.INDEX_ENTRY, file, at, at, INDEX_ENTRY_BYTES));
            }
        } else if (content.length == SECTOR_BYTES) {
            parts.add(new JournalPart(Kind.SECTOR, file, 0, 0, USED_SECTOR_BYTES));
        }
        for (int at = 0; at + Format.HEADER_BYTES <= content.length; at += Integer.BYTES) {
            if (bytes.getInt(at) == Format.BATCH_MAGIC) {
                int data = at + Format.HEADER_BYTES;
                int table = data + bytes.getInt(at + Format.HEADER_DATA_BYTES);
                int records = table + bytes.getInt(at + Format.HEADER_TABLE_BYTES);
                int word = at - Format.FRAME_BYTES - Integer.BYTES;
                parts.add(new JournalPart(Kind.HEADER, file, at, word, data - word));
                parts.add(new JournalPart(Kind.DATA, file, at, data, table - data));
                parts.add(new JournalPart(Kind.TABLE, file, at, table, records - table));
                parts.add(new JournalPart(
                        Kind.RECORDS, file, at, records, bytes.getInt(at + Format.HEADER_RECORD_BYTES)));
            }
        }
        parts.removeIf(part -> part.length == 0);
        return parts;
    }

    /** Rewrites each checksum that covers this part, as far as the lengths now stay within the file. */
    void reseal(ByteBuffer file) {
        file.order(LITTLE_ENDIAN);
        if (kind == Kind.SECTOR || kind == Kind.INDEX_ENTRY) {
            int covered = (kind == Kind.SECTOR ? SECTOR_BYTES : INDEX_ENTRY_BYTES) - Integer.BYTES;
            seal(file, origin + covered, origin, covered);
            return;
        }
        long data = (long) origin + Format.HEADER_BYTES;
        long table = data + file.getInt(origin + Format.HEADER_DATA_BYTES);
        int tableBytes = file.getInt(origin + Format.HEADER_TABLE_BYTES);
        for (long block = data, sum = table;
                block < table && sum + Integer.BYTES <= file.limit();
                sum += Integer.BYTES) {
            seal(file, (int) sum, block, Math.min(Format.BLOCK_BYTES, table - block));
            block += Format.BLOCK_BYTES;
        }
        seal(file, origin + Format.HEADER_TABLE_CHECKSUM, table, tableBytes);
        int recordBytes = file.getInt(origin + Format.HEADER_RECORD_BYTES);
        seal(file, origin + Format.HEADER_RECORD_CHECKSUM, table + tableBytes, recordBytes);
        int span = origin + Format.HEADER_SPAN;
        seal(file, origin + Format.HEADER_CHECKSUM, span, data - span);
    }

    private static void seal(ByteBuffer file, int checksumAt, long from, long count) {
        if (from >= 0 && count >= 0 && from + count <= file.limit()) {
            CRC32C crc = new CRC32C();
            crc.update(file.slice((int) from, (int) count));
            file.putInt(checksumAt, (int) crc.getValue());
        }
    }
}
