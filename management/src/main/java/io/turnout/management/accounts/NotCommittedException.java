package io.turnout.management.accounts;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A change to the accounts is in force, but not yet in the journal. */
public final class NotCommittedException extends IOException {
    private static final long serialVersionUID = 1;

    NotCommittedException(String reason, @Nullable Throwable cause) {
        super(
                "the change is in force but not saved, so a restart may undo it; the server keeps trying: " + reason,
                cause);
    }
}
