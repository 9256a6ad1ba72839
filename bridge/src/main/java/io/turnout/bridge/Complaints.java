package io.turnout.bridge;

import io.turnout.bus.BusException;
import io.turnout.bus.spi.Failures;

/** Reports a fault once, however often a retry meets it again. One thread at a time uses it. */
final class Complaints {
    private final Route route;
    private String last = "";

    Complaints(Route route) {
        this.route = route;
    }

    void report(String what, Throwable cause) {
        BusException error = Failures.of("the bridge " + route.name() + " " + what, cause);
        if (!last.equals(error.getMessage())) {
            last = String.valueOf(error.getMessage());
            route.remote().report(error);
        }
    }
}
