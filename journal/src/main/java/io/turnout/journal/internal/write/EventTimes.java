package io.turnout.journal.internal.write;

import io.turnout.journal.JournalException;
import io.turnout.journal.internal.format.EventDecoder;
import io.turnout.journal.internal.format.Selection;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.store.Segment;
import io.turnout.journal.internal.store.SegmentReader;
import io.turnout.journal.internal.store.SegmentReader.Step;
import io.turnout.journal.internal.store.TimeRanges;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;

/** Finds the times that go when a file is deleted. */
final class EventTimes {
    /** How long before its file was started an event may have been recorded. */
    private static final long LAG_MILLIS = 1000;

    private EventTimes() {}

    /** Returns ranges that cover the earlier ones and the times of this file's events. */
    static TimeRanges add(TimeRanges earlier, Segment segment, Span file, long nowMillis) {
        TimeRanges times = earlier.copy();
        long now = TimeUnit.MILLISECONDS.toNanos(nowMillis);
        if (file.events == 0 || !addEach(segment, file, time -> times.add(time, time, now))) {
            times.add(file.minTimeNanos, file.maxTimeNanos, now);
        }
        return times;
    }

    /** Returns false if the file's whole range must do, as it does when all is dated while the file was written. */
    private static boolean addEach(Segment segment, Span file, LongConsumer add) {
        try (SegmentReader reader = new SegmentReader(segment)) {
            if (reader.next() != Step.BATCH || isDatedAsWritten(file, reader.span().writtenMillis)) {
                return false;
            }
            EventDecoder decoder = new EventDecoder(Selection.everyBatch(), null);
            long events = 0;
            do {
                decoder.load(reader);
                decoder.showTimes(add);
                events += reader.span().events;
            } while (reader.next() == Step.BATCH);
            return events == file.events;
        } catch (IOException | JournalException | IndexOutOfBoundsException unreadable) {
            return false;
        }
    }

    private static boolean isDatedAsWritten(Span file, long startMillis) {
        return TimeUnit.NANOSECONDS.toMillis(file.minTimeNanos) >= startMillis - LAG_MILLIS
                && TimeUnit.NANOSECONDS.toMillis(file.maxTimeNanos) <= file.writtenMillis + 1;
    }
}
