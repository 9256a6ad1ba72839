package io.turnout.journal.internal.write;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.Matches;
import io.turnout.engine.spi.PatternSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides which events are recorded, for one thread. */
final class RecordFilter {
    private final @Nullable PatternSet patterns;

    RecordFilter(List<String> patterns) {
        this.patterns = patterns.isEmpty() ? null : PatternSet.of(patterns);
    }

    boolean accepts(EventView event, Matches matches) {
        if ((event.flags() & EventFlags.UNRECORDED) != 0) {
            return false;
        }
        if (patterns == null || matches.mustBeRecorded()) {
            return true;
        }
        Slice key = event.key();
        return patterns.matches(key);
    }
}
