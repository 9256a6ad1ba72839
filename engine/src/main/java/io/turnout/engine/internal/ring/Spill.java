package io.turnout.engine.internal.ring;

/** The places of events that wait for room in the ring, first in, first out. Guarded by the ring. */
final class Spill {
    /** In place of an offset: the chunk's writer is done with it, and all its events came before this. */
    static final int END_OF_CHUNK = -1;

    private long[] places = new long[1024];
    private int head;
    private int tail;

    boolean isEmpty() {
        return head == tail;
    }

    void add(long place) {
        if (tail == places.length) {
            int size = tail - head;
            long[] old = places;
            if (size > old.length / 2) {
                places = new long[2 * old.length];
            }
            System.arraycopy(old, head, places, 0, size);
            head = 0;
            tail = size;
        }
        places[tail++] = place;
    }

    long first() {
        return places[head];
    }

    void removeFirst() {
        head++;
    }
}
