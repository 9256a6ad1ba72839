package io.turnout.bridge;

import io.turnout.bus.BusException;
import io.turnout.bus.spi.Failures;
import java.util.concurrent.TimeUnit;

/** Reports a fault once in five minutes, however often a retry meets it again. One thread at a time uses it. */
final class ErrorReporter {
    private static final long REMINDER_NANOS = TimeUnit.MINUTES.toNanos(5);

    private final Route route;
    private String last = "";
    private long lastNanos;

    ErrorReporter(Route route) {
        this.route = route;
    }

    void report(String what, Throwable cause) {
        report(Failures.of("the bridge " + route.name() + " " + what, cause));
    }

    void report(String what) {
        report(new BusException("the bridge " + route.name() + " " + what));
    }

    private void report(BusException error) {
        long now = System.nanoTime();
        if (!last.equals(error.getMessage()) || now - lastNanos > REMINDER_NANOS) {
            last = String.valueOf(error.getMessage());
            lastNanos = now;
            route.remote().report(error);
        }
    }
}
