package io.turnout.engine.internal.match;

import java.util.Arrays;

/** A reusable set of small non-negative numbers, in the order added. Clearing costs its size, not its range. */
public final class IdSet {
    private int[] ids = new int[16];
    private long[] present = new long[16];
    private int size;

    /** Returns false if the id was already here. */
    public boolean add(int id) {
        int word = id >>> 6;
        if (word >= present.length) {
            present = Arrays.copyOf(present, 2 * word);
        }
        long bits = present[word];
        if ((bits & (1L << id)) != 0) {
            return false;
        }
        present[word] = bits | (1L << id);
        if (size == ids.length) {
            ids = Arrays.copyOf(ids, 2 * size);
        }
        ids[size++] = id;
        return true;
    }

    public void clear() {
        for (int i = 0; i < size; i++) {
            present[ids[i] >>> 6] = 0;
        }
        size = 0;
    }

    public int size() {
        return size;
    }

    /** Returns the backing array, whose first {@link #size} elements are the ids. */
    public int[] ids() {
        return ids;
    }
}
