package io.turnout.journal.internal.store;

import io.turnout.journal.NamedCursor;
import java.nio.file.Path;

/** A cursor that a journal keeps, and whose position means nothing in any other. */
public interface StoredCursor extends NamedCursor {
    int MAX_NAME_BYTES = 255;

    boolean belongsTo(Path directory);
}
