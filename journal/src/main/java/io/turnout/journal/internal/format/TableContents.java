package io.turnout.journal.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.journal.Damage;
import io.turnout.journal.JournalDamagedException;
import io.turnout.journal.spi.TableName;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a journal's tables hold, as their records build it. For one thread at a time. */
public final class TableContents {
    private static final List<TableName> NAMES = List.of(TableName.values());

    private final Path directory;
    private final List<Map<String, byte[]>> tables = new ArrayList<>();

    /** A bit for each table that may have lost a change. */
    private long damaged;

    private long bytes;

    public TableContents(Path directory) {
        this.directory = directory;
        NAMES.forEach(name -> tables.add(new LinkedHashMap<>()));
    }

    /**
     * Applies a table record, and returns the ticket that a change names as the one before it.
     *
     * @throws IndexOutOfBoundsException if its lengths do not fit
     */
    public long apply(int kind, byte[] payload) {
        ByteBuffer in = ByteBuffer.wrap(payload).order(ByteOrder.LITTLE_ENDIAN);
        long head = Bytes.getLong(take(in, Long.BYTES), 0);
        if (kind == Format.TABLE_CHECKPOINT) {
            NAMES.forEach(this::clear);
            damaged = head;
        }
        while (in.hasRemaining()) {
            int table = in.get() & 0xFF;
            if (table >= NAMES.size()) {
                throw Feature.refusal("table " + table, directory);
            }
            String key = new String(take(in, takeInt(in)), UTF_8);
            int length = takeInt(in);
            put(NAMES.get(table), key, length == TableEncoder.REMOVED ? null : take(in, length));
        }
        return head;
    }

    /** Copies a value in, or with none removes the key. One of the same length as the last makes no garbage. */
    public void put(TableName name, String key, byte @Nullable [] value) {
        Map<String, byte[]> table = tables.get(name.code());
        byte[] old = table.get(key);
        bytes += sizeOf(key, value) - sizeOf(key, old);
        if (value == null) {
            table.remove(key);
        } else if (old != null && old.length == value.length) {
            System.arraycopy(value, 0, old, 0, value.length);
        } else {
            table.put(key, value.clone());
        }
    }

    /** Returns a copy of a value. */
    public byte @Nullable [] get(TableName name, String key) {
        byte[] value = tables.get(name.code()).get(key);
        return value == null ? null : value.clone();
    }

    public void clear(TableName name) {
        List.copyOf(tables.get(name.code()).keySet()).forEach(key -> put(name, key, null));
        damaged &= ~bitOf(name);
    }

    /** Returns a copy of a table, even if it may have lost a change. */
    public Map<String, byte[]> copyOf(TableName name) {
        Map<String, byte[]> copy = new LinkedHashMap<>(tables.get(name.code()));
        copy.replaceAll((key, value) -> value.clone());
        return copy;
    }

    public boolean hasCursorsOrAccounts() {
        return !tables.get(TableName.CURSORS.code()).isEmpty()
                || !tables.get(TableName.ACCOUNTS.code()).isEmpty();
    }

    public void markIntact() {
        damaged = 0;
    }

    public void markDamaged() {
        NAMES.forEach(name -> damaged |= bitOf(name));
    }

    /** Throws if the table may have lost a change, such as the deletion of a user. */
    public void checkIntact(TableName name) {
        if ((damaged & bitOf(name)) != 0) {
            throw new JournalDamagedException(
                    new Damage(directory, 0, -1, "its table " + name + " may have lost changes to damage"));
        }
    }

    /** Returns about how long a checkpoint is. */
    public long bytes() {
        return bytes;
    }

    /** Encodes all the tables. */
    public TableEncoder checkpoint() {
        TableEncoder out = new TableEncoder().start(damaged);
        NAMES.forEach(name -> tables.get(name.code()).forEach((key, value) -> out.add(name, key, value)));
        return out;
    }

    private static long bitOf(TableName name) {
        return 1L << name.code();
    }

    private static long sizeOf(String key, byte @Nullable [] value) {
        return value == null ? 0 : 1L + 2 * Integer.BYTES + key.length() + value.length;
    }

    private static int takeInt(ByteBuffer in) {
        return Bytes.getInt(take(in, Integer.BYTES), 0);
    }

    private static byte[] take(ByteBuffer in, int length) {
        Objects.checkFromIndexSize(in.position(), length, in.limit());
        byte[] part = new byte[length];
        in.get(part);
        return part;
    }
}
