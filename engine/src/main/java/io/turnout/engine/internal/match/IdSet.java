package io.turnout.engine.internal.match;

import java.util.Arrays;

/** A reusable set of small non-negative numbers, in the order added. Clearing costs its size, not its range. */
public final class IdSet {
    /** Up to this many ids are searched in turn; more are also marked in a bit set. */
    private static final int FEW = 8;

    private int[] ids = new int[2 * FEW];
    private long[] marks = new long[16];
    private int size;
    private int marked;

    /** Returns false if the id was already here. */
    public boolean add(int id) {
        if (size >= FEW) {
            return addToMany(id);
        }
        if (isUnmarkedMember(id, 0)) {
            return false;
        }
        ids[size++] = id;
        return true;
    }

    boolean contains(int id) {
        return (id >>> 6 < marks.length && (marks[id >>> 6] & (1L << id)) != 0) || isUnmarkedMember(id, marked);
    }

    /** Adds ids that differ from each other, to an empty set. */
    public void fill(int[] source, int from, int count) {
        if (count > ids.length) {
            ids = new int[2 * count];
        }
        for (int i = 0; i < count; i++) {
            ids[i] = source[from + i];
        }
        size = count;
    }

    public void clear() {
        while (marked > 0) {
            marks[ids[--marked] >>> 6] = 0;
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

    private boolean isUnmarkedMember(int id, int from) {
        for (int i = from; i < size; i++) {
            if (ids[i] == id) {
                return true;
            }
        }
        return false;
    }

    private boolean addToMany(int id) {
        while (marked < size) {
            mark(ids[marked++]);
        }
        if (!mark(id)) {
            return false;
        }
        if (size == ids.length) {
            ids = Arrays.copyOf(ids, 2 * size);
        }
        ids[size++] = id;
        marked++;
        return true;
    }

    private boolean mark(int id) {
        int word = id >>> 6;
        if (word >= marks.length) {
            marks = Arrays.copyOf(marks, 2 * word);
        }
        long before = marks[word];
        marks[word] = before | (1L << id);
        return (before & (1L << id)) == 0;
    }
}
