package io.turnout.transport.common;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;

/**
 * Bounds the output that all sockets together have yet to send. Over the limit, deliveries wait in their queues until
 * clients have read enough, or those that do not read have been dropped. The loop owns it.
 */
final class UnsentOutput {
    private static final long PATIENCE_NANOS = SECONDS.toNanos(3);

    /** Nothing signals that a socket has sent a part of its output, so they are looked at this often. */
    private static final long REVIEW_MILLIS = 5;

    /** One socket's part. */
    static final class Share {
        long fullSinceNanos;
        private long bytes;
    }

    private final Collection<Wire> open;
    private final ScheduledExecutorService loop;
    private final long mostBytes;
    private long totalBytes;
    private boolean overLimit;

    UnsentOutput(Collection<Wire> open, ScheduledExecutorService loop, long mostBytes) {
        this.open = open;
        this.loop = loop;
        this.mostBytes = mostBytes;
    }

    boolean isOverLimit() {
        return overLimit;
    }

    void update(Share share, long bytes) {
        totalBytes += bytes - share.bytes;
        share.bytes = bytes;
        if (totalBytes > mostBytes && !overLimit) {
            setOverLimit(true);
            reviewSoon();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // a review is never cancelled
    private void reviewSoon() {
        loop.schedule(this::review, REVIEW_MILLIS, MILLISECONDS);
    }

    private void review() {
        open.forEach(Wire::countUnsent);
        long now = System.nanoTime();
        List<Wire> stalled = open.stream()
                .filter(wire -> wire.unsent.bytes > 0 && now - wire.unsent.fullSinceNanos >= PATIENCE_NANOS)
                .sorted(Comparator.comparingLong(wire -> -wire.unsent.bytes))
                .toList();
        for (int i = 0; i < stalled.size() && totalBytes > mostBytes; i++) {
            stalled.get(i).shed("it does not read, and unsent output is over the limit of " + mostBytes + " bytes");
        }
        if (totalBytes > mostBytes) {
            reviewSoon();
        } else {
            setOverLimit(false);
        }
    }

    private void setOverLimit(boolean over) {
        overLimit = over;
        open.forEach(Wire::updateDelivering);
    }
}
