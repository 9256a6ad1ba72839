package io.turnout.engine.internal.ring;

/** The places of events that wait for room in the ring, first in, first out. Guarded by the ring. */
final class Spill {
    /** An offset at which no event fits: the chunk's writer is done with it, and all its events came before this. */
    static final int END_OF_CHUNK = Chunk.STANDARD_BYTES - Layout.ALIGNMENT;

    private int[] places = new int[1024];
    /** For the first place of a batch, how many places go to the ring together. */
    private int[] counts = new int[places.length];

    private int head;
    private int tail;

    boolean isEmpty() {
        return head == tail;
    }

    void add(int place, int count) {
        if (tail == places.length) {
            int capacity = size() > places.length / 2 ? 2 * places.length : places.length;
            places = movedToStart(places, capacity);
            counts = movedToStart(counts, capacity);
            tail = size();
            head = 0;
        }
        counts[tail] = count;
        places[tail++] = place;
    }

    int size() {
        return tail - head;
    }

    int get(int index) {
        return places[head + index];
    }

    /** Returns how many places, from the first on, must stay together. */
    int firstCount() {
        return counts[head];
    }

    void removeFirst(int count) {
        head += count;
    }

    private int[] movedToStart(int[] old, int capacity) {
        int[] moved = capacity == old.length ? old : new int[capacity];
        System.arraycopy(old, head, moved, 0, size());
        return moved;
    }
}
