package io.turnout.broker.internal.store;

import io.turnout.engine.Slice;
import io.turnout.engine.properties.FieldTable;
import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/**
 * What outlasts a restart, apart from messages: each queue, exchange and binding is a field table under
 * an id. A record sets one or, with no table, removes it.
 */
public final class Definitions {
    /** Hears what a record has changed. A table is valid during the call alone. */
    public interface Listener {
        void onDefined(long id, FieldTable table);

        void onRemoved(long id, FieldTable table);
    }

    private static final int TABLE_AT = Payloads.HEADER_BYTES + Long.BYTES;
    private static final int DEFINITIONS_PER_STEP = 1024;

    private final RecordLog records;

    /** Whole payloads, in the order of their ids, which puts a binding after what it joins. */
    private final TreeMap<Long, byte[]> byId = new TreeMap<>();

    private final FieldTable view = new FieldTable();
    private long lastId;
    private long checkpointedId;
    private long checkpointEndId;
    private long lastTicket = RecordLog.NONE;

    Definitions(RecordLog records) {
        this.records = records;
    }

    /** Records a definition and returns its id. */
    long add(Map<String, Object> table) {
        set(++lastId, table);
        return lastId;
    }

    void set(long id, Map<String, Object> table) {
        byte[] payload = payload(id, FieldTable.encode(new TreeMap<>(table)));
        byId.put(id, payload);
        append(payload);
    }

    void remove(long id) {
        if (forget(id)) {
            append(payload(id, new byte[0]));
        }
    }

    /** Removes a definition without a record, and tells whether there was one. */
    boolean forget(long id) {
        return id != 0 && byId.remove(id) != null;
    }

    long lastTicket() {
        return lastTicket;
    }

    /** Returns the id of the definition that a record sets, or 0. */
    static long idSetBy(Slice record) {
        return record.length() > TABLE_AT ? idOf(record) : 0;
    }

    /** Returns the id of the definition that a record removes, or 0. */
    static long idRemovedBy(Slice record) {
        return record.length() == TABLE_AT ? idOf(record) : 0;
    }

    /** Applies a record that another broker wrote. One that repeats what is known, as a checkpoint does, changes nothing. */
    void apply(Slice record, Listener listener) {
        long id = record.getLong(Payloads.HEADER_BYTES);
        lastId = Math.max(lastId, id);
        if (record.length() == TABLE_AT) {
            byte[] removed = byId.remove(id);
            if (removed != null) {
                listener.onRemoved(id, tableOf(removed));
            }
        } else {
            byte[] payload = record.toArray();
            if (!Arrays.equals(byId.put(id, payload), payload)) {
                listener.onDefined(id, tableOf(payload));
            }
        }
    }

    /** Starts on a checkpoint. What is added or removed from now on is in the ordinary records. */
    void beginCheckpoint() {
        checkpointedId = 0;
        checkpointEndId = lastId;
    }

    /** Writes a few more to the checkpoint, and tells whether that was all. */
    boolean stepCheckpoint() {
        for (int i = 0; i < DEFINITIONS_PER_STEP && checkpointedId < checkpointEndId; i++) {
            Map.Entry<Long, byte[]> next = byId.higherEntry(checkpointedId);
            checkpointedId = next == null ? checkpointEndId : next.getKey();
            if (next != null && checkpointedId <= checkpointEndId) {
                records.append(RecordKind.CHECKPOINT, RecordLog.NONE, next.getValue(), 0, next.getValue().length);
            }
        }
        return checkpointedId >= checkpointEndId;
    }

    private void append(byte[] payload) {
        lastTicket = records.append(RecordKind.TOPOLOGY, RecordLog.NONE, payload, 0, payload.length);
        records.requestSync(RecordLog.NONE, lastTicket);
    }

    private static long idOf(Slice record) {
        return record.getByte(0) == Payloads.VERSION && record.getByte(1) == Payloads.DEFINITION
                ? record.getLong(Payloads.HEADER_BYTES)
                : 0;
    }

    private FieldTable tableOf(byte[] payload) {
        return view.wrap(new Slice().wrap(payload, TABLE_AT, payload.length - TABLE_AT));
    }

    private static byte[] payload(long id, byte[] table) {
        byte[] payload = new byte[TABLE_AT + table.length];
        Payloads.putHeader(payload, Payloads.DEFINITION);
        Slice.of(payload).putLong(Payloads.HEADER_BYTES, id).putBytes(TABLE_AT, table, 0, table.length);
        return payload;
    }
}
