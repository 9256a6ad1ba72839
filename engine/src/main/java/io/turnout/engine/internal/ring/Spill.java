package io.turnout.engine.internal.ring;

/** The places of events that wait for room in the ring, first in, first out. Guarded by the ring. */
final class Spill {
    /** An offset at which no event fits: the chunk's writer is done with it, and all its events came before this. */
    static final int END_OF_CHUNK = Chunk.STANDARD_BYTES - Layout.ALIGNMENT;

    private int[] places = new int[1024];
    private int head;
    private int tail;

    boolean isEmpty() {
        return head == tail;
    }

    void add(int place) {
        if (tail == places.length) {
            int size = tail - head;
            int[] old = places;
            if (size > old.length / 2) {
                places = new int[2 * old.length];
            }
            System.arraycopy(old, head, places, 0, size);
            head = 0;
            tail = size;
        }
        places[tail++] = place;
    }

    int size() {
        return tail - head;
    }

    int get(int index) {
        return places[head + index];
    }

    int first() {
        return places[head];
    }

    void removeFirst() {
        head++;
    }
}
