package io.turnout.journal;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A journal cannot do what was asked. The message names the cause, and is fit to show to a user. */
public class JournalException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public JournalException(String message) {
        super(message);
    }

    public JournalException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Tells whether the system refused a file, as it does when out of handles, so that another try may succeed. */
    public boolean isTemporary() {
        return getCause() instanceof IOException;
    }
}
