package io.turnout.stress.fuzz;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Takes over Turnout's log, where a server's threads put the failures that they survive. */
final class InternalErrors extends Handler {
    private final Logger log = Logger.getLogger("io.turnout");
    private final Queue<LogRecord> errors = new ConcurrentLinkedQueue<>();

    InternalErrors() {
        log.setUseParentHandlers(false);
        log.addHandler(this);
    }

    void assertNone() {
        LogRecord first = errors.poll();
        errors.clear();
        if (first != null) {
            throw new AssertionError(first.getMessage(), first.getThrown());
        }
    }

    @Override
    public void publish(LogRecord entry) {
        if (entry.getLevel().equals(Level.SEVERE)) {
            errors.add(entry);
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        log.removeHandler(this);
        log.setUseParentHandlers(true);
    }
}
