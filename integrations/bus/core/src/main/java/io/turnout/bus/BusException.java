package io.turnout.bus;

import org.jspecify.annotations.Nullable;

/** A bus cannot do what was asked. The message names the cause, and holds no password or key. */
public class BusException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BusException(String message) {
        super(message);
    }

    public BusException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
