package io.turnout.transport.stomp.internal.frame;

import io.turnout.engine.Slice;

/** Receipt ids that wait for a confirm number, first in and first out, packed in one array. */
final class ReceiptQueue {
    /** An entry is the number, the id's length, and the id. */
    private static final int ID_OFFSET = Long.BYTES + Integer.BYTES;

    private final Slice entries = new Slice();
    private final Slice removed = new Slice();
    private int head;
    private int tail;

    void add(long number, Slice id) {
        int size = ID_OFFSET + id.length();
        if (tail + size > entries.length()) {
            makeRoom(size);
        }
        entries.putLong(tail, number)
                .putInt(tail + Long.BYTES, id.length())
                .putBytes(tail + ID_OFFSET, id.array(), id.offset(), id.length());
        tail += size;
    }

    int heapBytes() {
        return entries.length();
    }

    /** Tells whether the first entry waits for this number or a lower one. */
    boolean hasUpTo(long number) {
        return head < tail && entries.getLong(head) <= number;
    }

    /** Returns the first id, which is valid until the next {@link #add}. */
    Slice remove() {
        removed.wrap(entries.array(), head + ID_OFFSET, entries.getInt(head + Long.BYTES));
        head += ID_OFFSET + removed.length();
        return removed;
    }

    /** Leaves the array at most half full, so that a byte is moved once on average. */
    private void makeRoom(int size) {
        int used = tail - head;
        byte[] target = 2 * (used + size) <= entries.length() ? entries.array() : new byte[4 * (used + size)];
        System.arraycopy(entries.array(), head, target, 0, used);
        entries.wrap(target, 0, target.length);
        head = 0;
        tail = used;
    }
}
