package io.turnout.journal.internal.store;

import static io.turnout.journal.internal.store.IndexWriter.ENTRY_BYTES;
import static io.turnout.journal.internal.store.IndexWriter.ENTRY_CHECKSUM;
import static io.turnout.journal.internal.store.IndexWriter.ENTRY_END;

import io.turnout.journal.internal.format.Bytes;
import io.turnout.journal.internal.format.Selection;
import io.turnout.journal.internal.format.Span;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads segments' indexes, for one thread. An index only saves time, so what cannot be read counts as absent. */
public final class IndexReader implements AutoCloseable {
    /** Those of a file of the largest size. Room for them from the start saves growing with a file being written. */
    private static final int USUAL_ENTRIES = 512;

    private final CRC32C crc = new CRC32C();
    private final Span entry = new Span();
    private Segment segment;
    private @Nullable RandomAccessFile file;
    private byte[] entries = {};
    private int count;
    private int reloadAt;

    public IndexReader(Segment segment) {
        this.segment = segment;
    }

    /** Takes its memory now, since a follower may first need the index long after it has warmed up. */
    public void moveTo(Segment next) {
        close();
        entries = Bytes.atLeast(entries, USUAL_ENTRIES * ENTRY_BYTES);
        segment = next;
        count = 0;
    }

    /** Has the next look-up see the entries that were added since the last. */
    public void reloadOnNextUse() {
        reloadAt = 0;
    }

    /** Returns the last of the entries from this offset on that the selection does not want, or null if it wants one. */
    public @Nullable Span lastUnwanted(int offset, Selection selection) {
        if (offset >= reloadAt) {
            load();
            reloadAt = Math.max(offset + IndexWriter.SPACING_BYTES, count == 0 ? 0 : endOf(count - 1));
        }
        int first = firstEndingAfter(offset);
        int wanted = first;
        while (wanted < count && !selection.wants(decode(wanted))) {
            wanted++;
        }
        return wanted == first ? null : decode(wanted - 1);
    }

    /** Returns the bytes of the entries that the selection does not want. */
    public int bytesUnwanted(Selection selection) {
        load();
        int bytes = 0;
        for (int index = 0; index < count; index++) {
            bytes += selection.wants(decode(index)) ? 0 : endOf(index) - (index == 0 ? 0 : endOf(index - 1));
        }
        return bytes;
    }

    /** Extends a span over all that is indexed. */
    void extend(Span span) {
        load();
        for (int index = 0; index < count; index++) {
            span.extend(decode(index));
        }
    }

    /** Returns the entry for the whole file, which a finished segment has last. */
    @Nullable
    Span summary() {
        try {
            RandomAccessFile in = open();
            byte[] last = new byte[ENTRY_BYTES];
            in.seek(in.length() - ENTRY_BYTES);
            in.readFully(last);
            Span summary = new Span();
            summary.decode(last, 0);
            summary.end = -Bytes.getInt(last, ENTRY_END);
            return isIntact(last, 0) && summary.end > 0 ? summary : null;
        } catch (IOException absent) {
            return null;
        }
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            // Nothing was written, so nothing is lost.
        }
        file = null;
    }

    private void load() {
        try {
            RandomAccessFile in = open();
            int available = (int) Math.min(in.length(), 1 << 20) / ENTRY_BYTES;
            if (available > count) {
                entries = Bytes.atLeast(entries, available * ENTRY_BYTES);
                in.seek((long) count * ENTRY_BYTES);
                in.readFully(entries, count * ENTRY_BYTES, (available - count) * ENTRY_BYTES);
            }
            while (count < available && isIntact(entries, count * ENTRY_BYTES) && endOf(count) > 0) {
                count++;
            }
        } catch (IOException absent) {
            // The reader goes from header to header instead.
        }
    }

    private RandomAccessFile open() throws IOException {
        if (file == null) {
            file = new RandomAccessFile(segment.indexPath().toFile(), "r");
        }
        return file;
    }

    private int firstEndingAfter(int offset) {
        int low = 0;
        int high = count;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (endOf(middle) <= offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private boolean isIntact(byte[] bytes, int at) {
        return Bytes.getInt(bytes, at + ENTRY_CHECKSUM) == Bytes.checksum(crc, bytes, at, ENTRY_CHECKSUM);
    }

    private int endOf(int index) {
        return Bytes.getInt(entries, index * ENTRY_BYTES + ENTRY_END);
    }

    private Span decode(int index) {
        entry.decode(entries, index * ENTRY_BYTES);
        entry.end = endOf(index);
        return entry;
    }
}
