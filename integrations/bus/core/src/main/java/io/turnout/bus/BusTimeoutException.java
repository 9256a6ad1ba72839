package io.turnout.bus;

import java.time.Duration;

/** No answer came in time. What was asked may still happen. */
public final class BusTimeoutException extends BusException {
    private static final long serialVersionUID = 1;

    public BusTimeoutException(String awaited, Duration timeout) {
        super("no " + awaited + " within " + timeout.toMillis() + " ms");
    }
}
