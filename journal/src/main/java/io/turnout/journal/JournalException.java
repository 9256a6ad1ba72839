package io.turnout.journal;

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
}
