package io.turnout.journal.internal.format;

import io.turnout.engine.spi.bytes.Utf8;
import io.turnout.journal.spi.TableName;
import org.jspecify.annotations.Nullable;

/** Encodes the payload of one table record after another, for one thread. */
public final class TableEncoder {
    /** Stands for a value's length where the key is removed. */
    static final int REMOVED = -1;

    private byte[] bytes = new byte[1024];
    private int length;

    /** Starts a change with the ticket of the table record before it, or a checkpoint with its damaged tables' bits. */
    public TableEncoder start(long head) {
        length = Bytes.putLong(bytes, 0, head);
        return this;
    }

    /** Adds an entry, or with no value its removal. */
    public void add(TableName table, String key, byte @Nullable [] value) {
        int keyAt = length + 1 + Integer.BYTES;
        int valueBytes = value == null ? 0 : value.length;
        bytes = Bytes.atLeast(bytes, keyAt + Utf8.MAX_BYTES_PER_CHAR * key.length() + Integer.BYTES + valueBytes);
        int keyEnd = Utf8.encode(key, bytes, keyAt);
        bytes[length] = (byte) table.code();
        Bytes.putInt(bytes, length + 1, keyEnd - keyAt);
        length = Bytes.putInt(bytes, keyEnd, value == null ? REMOVED : valueBytes);
        if (value != null) {
            System.arraycopy(value, 0, bytes, length, valueBytes);
            length += valueBytes;
        }
    }

    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }
}
