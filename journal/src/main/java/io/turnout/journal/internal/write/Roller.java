package io.turnout.journal.internal.write;

import io.turnout.journal.internal.format.Batch;
import io.turnout.journal.internal.format.BatchBuilder;
import io.turnout.journal.internal.format.Span;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/** Takes the recorder's batches, on its thread: decides when to start a new file, and reports what is written. */
final class Roller {
    private static final long RETENTION_WAIT_NANOS = 200_000;
    /** A file is finished at this part of the age limit, so that no event outstays the limit by more. */
    private static final int FILES_IN_AGE_LIMIT = 8;

    private final Options options;
    private final Appender appender;
    private final Watermarks marks;
    private final Tables tables;
    private final Syncer syncer;
    private final Retention retention;
    private volatile long firstWriteMillis = Long.MAX_VALUE;
    private volatile int writtenBytes;
    private long lastFinishedId;

    Roller(Options options, Appender appender, Shared shared, Syncer syncer, Retention retention) {
        this.options = options;
        this.appender = appender;
        marks = shared.marks();
        tables = shared.tables();
        this.syncer = syncer;
        this.retention = retention;
    }

    /** Describes the current file. */
    Span written() {
        return appender.current().index.whole();
    }

    void append(BatchBuilder builder) throws IOException {
        Batch batch = builder.encode(options.clock().millis());
        if (appender.isTooFullFor(batch) || retention.limits.isTooLargeForDisk(writtenBytes)) {
            roll();
        }
        appender.append(batch);
        writtenBytes = written().end;
        // If a copy of the tables made a file age, an idle journal would start new ones for ever.
        if (firstWriteMillis == Long.MAX_VALUE && !tables.isOnlyACopy(batch.span())) {
            firstWriteMillis = batch.span().writtenMillis;
        }
    }

    /** Reports that all up to this sequence of the ring is written, or is not to be recorded. */
    void reached(long sequence) {
        long sequenceBefore = marks.written.sequence();
        long ticketBefore = marks.written.ticket();
        syncer.written(appender.current(), sequence);
        if (marks.wakeWanted.sequence() > sequenceBefore || marks.wakeWanted.ticket() > ticketBefore) {
            marks.announce();
        } else {
            marks.wakeWaiters();
        }
    }

    /** Tells whether the current file should be finished now, so that retention can take it. Safe for any thread. */
    boolean isDue() {
        return isOld() || retention.limits.isTooLargeForDisk(writtenBytes);
    }

    /** A file ages even if the clock is set back. */
    private boolean isOld() {
        long since = firstWriteMillis;
        return options.retainMillis() != Long.MAX_VALUE
                && since != Long.MAX_VALUE
                && Math.abs(options.clock().millis() - since) >= options.retainMillis() / FILES_IN_AGE_LIMIT;
    }

    void rollIfDue() throws IOException {
        if (isDue()) {
            roll();
            reached(marks.written.sequence());
        }
    }

    private void roll() throws IOException {
        // Retention leaves room for two files, so writing must not get further than that ahead of deleting.
        while (options.hasLimit() && !retention.hasSeen(lastFinishedId) && !marks.hasEnded()) {
            LockSupport.parkNanos(RETENTION_WAIT_NANOS);
        }
        OpenSegment finished = appender.roll();
        firstWriteMillis = Long.MAX_VALUE;
        writtenBytes = 0;
        lastFinishedId = finished.segment.id();
        syncer.finished(finished, appender.current());
    }
}
