package io.turnout.journal.internal.format;

import io.turnout.engine.Slice;

/** Steps through the records of a batch, in place, for one thread. */
public final class RecordDecoder {
    private final Slice payload = new Slice();
    private byte[] bytes = {};
    private int start;
    private int next;
    private int end;
    private long ticket;

    /** Writes a record and returns where it ends. */
    public static int encode(byte[] out, int at, int kind, long afterSequence, byte[] payload, int offset, int length) {
        out[at] = (byte) kind;
        int payloadAt = Bytes.putInt(out, Bytes.putLong(out, at + 1, afterSequence), length);
        System.arraycopy(payload, offset, out, payloadAt, length);
        return payloadAt + length;
    }

    /** Returns the highest kind among so many records, or -1 if their lengths do not add up to this one. */
    public static int highestKind(byte[] records, int length, int count) {
        long at = 0;
        int found = 0;
        int highest = 0;
        for (; at + Format.RECORD_HEADER_BYTES <= length; found++) {
            highest = Math.max(highest, records[(int) at] & 0xFF);
            at += Format.RECORD_HEADER_BYTES + Integer.toUnsignedLong(Bytes.getInt(records, (int) at + 1 + Long.BYTES));
        }
        return at == length && found == count ? highest : -1;
    }

    /** Stands before the first of a batch's records, which have passed their checksum and are whole. */
    public void wrap(byte[] records, int length, Span batch) {
        bytes = records;
        end = length;
        restart(batch);
    }

    /** Goes back to before the batch's first record. */
    public void restart(Span batch) {
        next = 0;
        ticket = batch.lastTicket - batch.records;
    }

    public boolean next() {
        if (next == end) {
            return false;
        }
        start = next;
        next += Format.RECORD_HEADER_BYTES + Bytes.getInt(bytes, start + 1 + Long.BYTES);
        ticket++;
        return true;
    }

    /** Moves on to the next of a broker's records, and tells whether there is one. */
    public boolean nextOfBroker() {
        while (next()) {
            if (!isOfTables()) {
                return true;
            }
        }
        return false;
    }

    public boolean isOfTables() {
        return kind() == Format.TABLE_CHANGE || kind() == Format.TABLE_CHECKPOINT;
    }

    /** Copies all of the batch's records to another batch. */
    public void copyTo(BatchBuilder target, Span batch) {
        target.addRecords(bytes, end, batch.records, batch.lastTicket);
    }

    public int kind() {
        return bytes[start];
    }

    public long ticket() {
        return ticket;
    }

    public long afterSequence() {
        return Bytes.getLong(bytes, start + 1);
    }

    public Slice payload() {
        int offset = start + Format.RECORD_HEADER_BYTES;
        return payload.wrap(bytes, offset, next - offset);
    }
}
