package io.turnout.benchmarks.load;

import java.util.concurrent.TimeUnit;

/** Replaces a connection's oldest idle binding with a new one each millisecond, as far as the broker keeps up. */
final class Churn {
    private static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final int MOST_UNANSWERED = 40;

    private final AmqpLink link;
    private int oldest;
    private long dueNanos = System.nanoTime();

    Churn(AmqpLink link) {
        this.link = link;
    }

    void catchUp() {
        for (long now = System.nanoTime(); now - dueNanos > 0; dueNanos += INTERVAL_NANOS) {
            if (link.requests - link.replies < MOST_UNANSWERED) {
                link.bindIdle(oldest + link.load.idleBindings());
                link.unbindIdle(oldest++);
            }
        }
    }
}
