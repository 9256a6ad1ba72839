package io.turnout.engine.internal;

import java.lang.System.Logger.Level;
import java.util.concurrent.TimeUnit;

/**
 * Tells when closing has followed handlers that publish for one another for long enough. A backlog, however long, is few
 * generations deep, and a deep chain that is quick ends in time. Safe for any thread.
 */
final class ChainLimit {
    private static final int GENERATIONS = 64;
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private volatile long reachedAtNanos = System.nanoTime() - PATIENCE_NANOS;

    /** One thread's count of the generations that it has waited for. */
    final class Count {
        /** Closing waits several times in a row, and spends its patience with one chain only once. */
        private final boolean patient = System.nanoTime() - reachedAtNanos >= PATIENCE_NANOS;

        private long generations;
        private long firstHandledAtNanos;

        /** Notes that a generation has been handled and has caused another. Returns whether to give up. */
        boolean addAndCheck() {
            long now = System.nanoTime();
            if (generations++ == 0) {
                firstHandledAtNanos = now;
            }
            if (generations <= GENERATIONS || (patient && now - firstHandledAtNanos <= PATIENCE_NANOS)) {
                return false;
            }
            reachedAtNanos = now;
            System.getLogger("io.turnout.engine")
                    .log(
                            Level.WARNING,
                            "closing goes on without waiting for handlers that are still publishing in turn after "
                                    + generations + " generations of events");
            return true;
        }
    }

    Count newCount() {
        return new Count();
    }
}
