package io.turnout.journal.internal.store;

import java.nio.ByteBuffer;

/**
 * A few ranges that cover a set of times, so that one far-off time does not stand for all between. When there are too
 * many, the closest two are joined. Not changed once other threads can see it.
 */
public final class TimeRanges {
    private static final int MOST_HOLES = 12;

    /** The first and last time of each range, in order. There is room for one range too many. */
    private final long[] bounds;

    private int length;

    public TimeRanges() {
        this(new long[2 * (MOST_HOLES + 2)], 0);
    }

    private TimeRanges(long[] bounds, int length) {
        this.bounds = bounds;
        this.length = length;
    }

    /** Returns one range, or none if it would end before it starts. */
    static TimeRanges of(long min, long max) {
        TimeRanges ranges = new TimeRanges();
        ranges.add(min, max, 0);
        return ranges;
    }

    /** Reads what {@link #writeHoles} wrote. Zeros are no holes. */
    static TimeRanges read(long min, long max, ByteBuffer holes) {
        TimeRanges ranges = of(min, max);
        for (int hole = 0; hole < MOST_HOLES; hole++) {
            long before = holes.getLong();
            long after = holes.getLong();
            if (before < after && ranges.length > 0) {
                ranges.bounds[ranges.length - 1] = before;
                ranges.bounds[ranges.length++] = after;
                ranges.bounds[ranges.length++] = max;
            }
        }
        return ranges;
    }

    public TimeRanges copy() {
        return new TimeRanges(bounds.clone(), length);
    }

    /** Covers these times too. The hole around {@code now} is never filled to make room, as replays ask for it most. */
    public void add(long min, long max, long now) {
        if (min > max) {
            return;
        }
        int first = 0;
        while (first < length && bounds[first + 1] < min) {
            first += 2;
        }
        int end = first;
        while (end < length && bounds[end] <= max) {
            end += 2;
        }
        long from = first < end ? Math.min(min, bounds[first]) : min;
        long to = first < end ? Math.max(max, bounds[end - 1]) : max;
        System.arraycopy(bounds, end, bounds, first + 2, length - end);
        length += first + 2 - end;
        bounds[first] = from;
        bounds[first + 1] = to;
        if (length == bounds.length) {
            fillNarrowestHole(now);
        }
    }

    /** Tells whether any covered time lies within these. */
    public boolean overlaps(long from, long to) {
        return from <= max() && firstFrom(from) <= to;
    }

    /** Returns the least covered time that is not before this one, or the largest number. */
    public long firstFrom(long time) {
        for (int at = 0; at < length; at += 2) {
            if (bounds[at + 1] >= time) {
                return Math.max(time, bounds[at]);
            }
        }
        return Long.MAX_VALUE;
    }

    long min() {
        return length == 0 ? Long.MAX_VALUE : bounds[0];
    }

    long max() {
        return length == 0 ? Long.MIN_VALUE : bounds[length - 1];
    }

    /** Writes the covered times on each side of each hole, and then zeros. */
    void writeHoles(ByteBuffer out) {
        for (int at = 1; at <= 2 * MOST_HOLES; at++) {
            out.putLong(at < length - 1 ? bounds[at] : 0);
        }
    }

    private void fillNarrowestHole(long now) {
        int narrowest = 1;
        long least = -1; // widths are unsigned, as two times may be further apart than a long holds
        for (int at = 1; at < length - 1; at += 2) {
            long width = bounds[at + 1] - bounds[at];
            if (Long.compareUnsigned(width, least) < 0 && (now < bounds[at] || now >= bounds[at + 1])) {
                narrowest = at;
                least = width;
            }
        }
        System.arraycopy(bounds, narrowest + 2, bounds, narrowest, length - narrowest - 2);
        length -= 2;
    }
}
