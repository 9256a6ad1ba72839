package io.turnout.broker.internal.loop;

/**
 * The work that a task may still do before it gives way, in steps. A step is about what it takes to move one small message in
 * memory. Work is counted and not timed, so that it costs no reading of the clock, and repeats exactly in a test.
 */
public final class TimeSlice {
    private static final int BYTES_PER_STEP = 512;

    /** All steps so far, whoever took them. */
    long now;

    long end;

    TimeSlice() {}

    /** Returns a slice that never ends, for when no client is waiting, as in recovery. */
    public static TimeSlice unlimited() {
        TimeSlice slice = new TimeSlice();
        slice.end = Long.MAX_VALUE;
        return slice;
    }

    /** Returns what it costs to copy so many bytes. */
    public static long stepsFor(long bytes) {
        return bytes / BYTES_PER_STEP;
    }

    /** Spends one step, unless none is left. */
    public boolean take() {
        return take(1);
    }

    /** Spends the cost of a piece of work that is about to be done, unless no step is left. */
    public boolean take(long cost) {
        if (isSpent()) {
            return false;
        }
        now += cost;
        return true;
    }

    /** Counts work that has been done. It may be more than was left: the task then sits out until that is made up. */
    public void spend(long cost) {
        now += cost;
    }

    /** Tells whether the work must be finished now, even if it would rather wait for something. */
    public boolean isUnlimited() {
        return end == Long.MAX_VALUE;
    }

    public long left() {
        return end - now;
    }

    public boolean isSpent() {
        return now >= end;
    }
}
