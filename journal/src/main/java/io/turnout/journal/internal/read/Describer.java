package io.turnout.journal.internal.read;

import io.turnout.engine.spi.EventView;
import io.turnout.journal.HistoryGoneException;
import io.turnout.journal.JournalDamagedException;
import io.turnout.journal.JournalInfo;
import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.FileErrors;
import io.turnout.journal.internal.store.Segment;
import io.turnout.journal.internal.store.State;
import io.turnout.journal.spi.EventCursor;
import io.turnout.journal.spi.FileExtent;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Describes a journal from its indexes. */
public final class Describer {
    private Describer() {}

    public static JournalInfo describe(Catalog catalog) {
        Segment[] segments = catalog.segments();
        Span whole = new Span();
        long events = 0;
        long bytes = 0;
        for (Segment segment : segments) {
            Span summary = catalog.summaryOf(segment);
            events += summary.events;
            bytes += summary.end;
            if (summary.events > 0) {
                whole.extend(summary);
            }
        }
        try {
            State state = State.read(catalog.directory());
            return new JournalInfo(
                    state.format(),
                    segments.length,
                    bytes,
                    events,
                    events == 0 ? -1 : firstSequence(catalog, whole),
                    whole.lastSequence,
                    events == 0 ? null : Instant.EPOCH.plusNanos(whole.minTimeNanos),
                    events == 0 ? null : Instant.EPOCH.plusNanos(whole.maxTimeNanos),
                    state.closedCleanly,
                    StoredTables.read(catalog, state, Long.MAX_VALUE).cursors());
        } catch (IOException e) {
            throw FileErrors.failure("read the journal in", catalog.directory(), e);
        }
    }

    public static List<FileExtent> files(Catalog catalog) {
        return Stream.of(catalog.segments())
                .map(catalog::summaryOf)
                .map(file -> new FileExtent(file.afterSequence, file.lastSequence, file.events, file.end))
                .toList();
    }

    private static long firstSequence(Catalog catalog, Span whole) {
        try (EventCursor cursor = new SeekingEventCursor(catalog)) {
            EventView first = cursor.next();
            return first == null ? -1 : first.sequence();
        } catch (JournalDamagedException | HistoryGoneException unreadable) {
            return whole.afterSequence + 1; // a damaged journal is the one that most needs describing
        }
    }
}
