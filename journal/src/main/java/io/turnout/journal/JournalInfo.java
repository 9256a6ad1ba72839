package io.turnout.journal;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a journal holds.
 *
 * @param firstSequence that of the oldest event, or -1 if there is none
 * @param lastSequence that of the newest event, or -1 if there is none
 * @param earliestTime the least of the events' own times, or null if there is no event
 * @param latestTime the greatest of them
 * @param closedCleanly false while a writer has it open, and after a crash
 * @param cursors each named cursor's stored position
 */
public record JournalInfo(
        int format,
        int files,
        long bytes,
        long events,
        long firstSequence,
        long lastSequence,
        @Nullable Instant earliestTime,
        @Nullable Instant latestTime,
        boolean closedCleanly,
        Map<String, Long> cursors) {}
