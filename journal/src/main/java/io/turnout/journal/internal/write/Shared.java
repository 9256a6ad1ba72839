package io.turnout.journal.internal.write;

import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.State;

/** What a journal's threads have in common. Each part is safe for any thread. */
record Shared(
        Catalog catalog,
        State state,
        Watermarks marks,
        CommitPosition commit,
        RecordQueue records,
        Tables tables,
        Holds holds,
        Disk disk,
        SequenceLease lease) {}
