package io.turnout.management.console;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of the journal, cut into bars of equal time.
 *
 * @param counts the events in each bar, of all virtual hosts, or null for a user who may not know that
 */
record Timeline(
        long startMillis,
        long stepMillis,
        int bars,
        @Nullable List<Long> counts) {
    private static final int MOST_BARS = 120;
    private static final long MINUTE = 60_000;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;
    private static final long[] STEPS = {
        1,
        2,
        5,
        10,
        20,
        50,
        100,
        200,
        500,
        1000,
        2000,
        5000,
        10_000,
        15_000,
        30_000,
        MINUTE,
        2 * MINUTE,
        5 * MINUTE,
        10 * MINUTE,
        15 * MINUTE,
        30 * MINUTE,
        HOUR,
        2 * HOUR,
        6 * HOUR,
        12 * HOUR,
        DAY
    };

    /** Covers what the journal holds from one time until just before another. */
    static Timeline of(JournalClock journal, long fromMillis, long untilMillis, boolean withCounts) {
        if (journal.isEmpty()) {
            return new Timeline(0, 0, 0, null);
        }
        long from = Math.max(fromMillis, journal.earliestMillis());
        long until = Math.max(from + 1, Math.min(untilMillis, journal.latestMillis() + 1));
        long step = stepFor(until - from);
        long start = from - from % step;
        int bars = (int) ((until - start + step - 1) / step);
        return new Timeline(start, step, bars, withCounts ? counts(journal, start, step, bars) : null);
    }

    private static long stepFor(long span) {
        return LongStream.of(STEPS)
                .filter(step -> step * MOST_BARS >= span)
                .findFirst()
                .orElse((span / (DAY * MOST_BARS) + 1) * DAY);
    }

    private static List<Long> counts(JournalClock journal, long start, long step, int bars) {
        List<Long> counts = new ArrayList<>();
        long edge = journal.sequenceAt(start);
        long end = journal.sequenceAt(start + bars * step, edge, journal.end());
        for (int bar = 1; bar <= bars; bar++) {
            long next = journal.sequenceAt(start + bar * step, edge, end);
            counts.add(journal.eventsBefore(next) - journal.eventsBefore(edge));
            edge = next;
        }
        return counts;
    }
}
