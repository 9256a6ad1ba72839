package io.turnout.management.console;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.turnout.engine.spi.EventView;
import io.turnout.journal.spi.EventCursor;
import io.turnout.journal.spi.FileExtent;
import io.turnout.journal.spi.JournalAccess;
import java.util.List;

/**
 * Relates sequences to the times at which they were recorded, which unlike events' own times rise with them. It sees
 * the journal as it was when opened, for one thread.
 */
final class JournalClock implements AutoCloseable {
    private final EventCursor cursor;
    private final List<Stretch> stretches;

    /** A file's events. After a crash, its first sequence is far past the last of the file before. */
    private record Stretch(long first, long last, long events) {}

    JournalClock(JournalAccess journal) {
        List<FileExtent> files = journal.files();
        cursor = journal.openEventCursor();
        try {
            stretches = files.stream()
                    .filter(file -> file.events() > 0)
                    .map(file -> new Stretch(firstOf(file), file.lastSequence(), file.events()))
                    .toList();
        } catch (RuntimeException e) {
            cursor.close();
            throw e;
        }
    }

    boolean isEmpty() {
        return stretches.isEmpty();
    }

    long first() {
        return isEmpty() ? 0 : stretches.get(0).first();
    }

    /** Returns the sequence after the newest. */
    long end() {
        return isEmpty() ? 0 : stretches.get(stretches.size() - 1).last() + 1;
    }

    long earliestMillis() {
        return millisAt(first());
    }

    long latestMillis() {
        return millisAt(end() - 1);
    }

    /** Returns the first sequence recorded at or after this time. */
    long sequenceAt(long millis) {
        return sequenceAt(millis, first(), end());
    }

    /** As {@link #sequenceAt(long)}, where the answer is known to lie within bounds. */
    long sequenceAt(long millis, long atLeast, long atMost) {
        if (atLeast == atMost || millisAt(atLeast) >= millis) {
            return atLeast;
        }
        long low = atLeast + 1;
        long high = atMost;
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (millisAt(middle) < millis) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Counts the events before a sequence. Within a file that leaves some events out, that is an estimate. */
    long eventsBefore(long sequence) {
        long events = 0;
        for (Stretch file : stretches) {
            double share = (sequence - file.first()) / (file.last() + 1.0 - file.first());
            events += Math.round(file.events() * Math.max(0, Math.min(1, share)));
        }
        return events;
    }

    @Override
    public void close() {
        cursor.close();
    }

    private long firstOf(FileExtent file) {
        long first = file.afterSequence() + 1;
        if (file.lastSequence() - file.afterSequence() == file.events()) {
            return first;
        }
        cursor.seek(first);
        EventView event = cursor.next();
        return event == null ? first : event.sequence();
    }

    private long millisAt(long sequence) {
        cursor.seek(sequence);
        EventView event = cursor.next();
        return event == null ? Long.MAX_VALUE : NANOSECONDS.toMillis(event.recordedTimeNanos());
    }
}
