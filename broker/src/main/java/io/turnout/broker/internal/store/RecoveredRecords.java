package io.turnout.broker.internal.store;

import io.turnout.engine.Slice;
import io.turnout.engine.properties.FieldTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The definitions and entries that the last checkpoint and the records after it come to. */
public final class RecoveredRecords {
    private final Storage storage;
    private final Definitions definitions;
    private final Map<Long, Contents> contentsById = new HashMap<>();
    private boolean stoppedCleanly;

    RecoveredRecords(Storage storage, Definitions definitions) {
        this.storage = storage;
        this.definitions = definitions;
    }

    /** Returns the definitions' ids in order, which puts a binding after what it joins. */
    public List<Long> ids() {
        return definitions.ids();
    }

    /** Returns null for one that has been removed since. */
    public @Nullable FieldTable definition(long id) {
        return definitions.contains(id) ? definitions.get(id) : null;
    }

    public Contents contentsOf(long id) {
        return contentsById.computeIfAbsent(id, key -> new Contents(storage, key));
    }

    public boolean stoppedCleanly() {
        return stoppedCleanly;
    }

    void apply(Slice payload) {
        byte sort = Payloads.sortOf(payload);
        stoppedCleanly = sort == Payloads.STOPPED;
        if (sort == Payloads.DEFINITION) {
            long id = definitions.apply(payload);
            Contents deleted = definitions.contains(id) ? null : contentsById.remove(id);
            if (deleted != null) {
                EntryReader.discard(deleted);
            }
        } else if (sort == Payloads.ENTRIES || sort == Payloads.STATES || sort == Payloads.REMOVALS) {
            EntryReader.apply(payload, id -> definitions.contains(id) ? contentsOf(id) : null);
            checkIndexFits();
        }
    }

    /** There is no publisher to block yet, so a disk that refuses the index would end in running out of heap. */
    private void checkIndexFits() {
        String refusal = storage.pages.file().refusal();
        if (refusal != null && storage.pages.usedBytes() > Runtime.getRuntime().maxMemory() / 3 * 2) {
            throw new IllegalStateException("the index of the stored queues does not fit the heap, and " + refusal);
        }
    }
}
