package io.turnout.transport.common.connection;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;

/**
 * Bounds the memory of the output that all sockets together have yet to send. Over the limit, sockets that keep up still
 * get small messages, out of a reserve; other deliveries wait in their queues until clients have read enough, or those
 * that do not read have been dropped. The loop owns it.
 */
final class UnsentOutput {
    private static final int SMALL_MESSAGE_BYTES = 64 * 1024;
    private static final long STALL_TIMEOUT_NANOS = SECONDS.toNanos(3);
    private static final long STALL_TIMEOUT_WHEN_FULL_NANOS = MILLISECONDS.toNanos(250);

    /** Nothing signals that a socket has sent a part of its output, so they are looked at this often. */
    private static final long REVIEW_MILLIS = 5;

    /** One socket's part of the total. */
    static final class Share {
        private long bytes;
        private boolean behind;
        private long behindSinceNanos;

        /** Notes whether the kernel has left some of the output with the server, and returns whether that changed. */
        boolean setBehind(boolean now) {
            if (now == behind) {
                return false;
            }
            behind = now;
            behindSinceNanos = now ? System.nanoTime() : 0;
            return true;
        }
    }

    private enum Level {
        UNDER_LIMIT,
        ON_RESERVE,
        FULL
    }

    private final Collection<ConnectionHandler> open;
    private final ScheduledExecutorService loop;
    private final long mostBytes;
    private final long mostWithReserveBytes;
    private long totalBytes;
    private Level level = Level.UNDER_LIMIT;

    UnsentOutput(Collection<ConnectionHandler> open, ScheduledExecutorService loop, long mostBytes, int maxBodyBytes) {
        this.open = open;
        this.loop = loop;
        this.mostBytes = mostBytes;
        mostWithReserveBytes = mostBytes + maxBodyBytes + mostBytes / 8; // any body may be the one to cross the limit
    }

    boolean isOverLimit() {
        return level != Level.UNDER_LIMIT;
    }

    /** Returns the size of the largest message that a socket may be given now, which is negative for none. */
    int largestDelivery(Share share) {
        return !isOverLimit() ? Integer.MAX_VALUE : level == Level.FULL || share.behind ? -1 : SMALL_MESSAGE_BYTES;
    }

    void update(Share share, long bytes) {
        totalBytes += bytes - share.bytes;
        share.bytes = bytes;
        if (totalBytes > mostBytes && levelNow().compareTo(level) > 0) {
            if (!isOverLimit()) {
                reviewSoon();
            }
            setLevel(levelNow());
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // a review is never cancelled
    private void reviewSoon() {
        loop.schedule(this::review, REVIEW_MILLIS, MILLISECONDS);
    }

    private void review() {
        open.forEach(handler -> handler.outbound.countUnsent());
        shedDownTo(mostBytes, STALL_TIMEOUT_NANOS);
        shedDownTo(mostWithReserveBytes, STALL_TIMEOUT_WHEN_FULL_NANOS);
        setLevel(levelNow());
        if (isOverLimit()) {
            reviewSoon();
        }
    }

    private void shedDownTo(long bytes, long stallTimeoutNanos) {
        if (totalBytes <= bytes) {
            return;
        }
        long now = System.nanoTime();
        List<ConnectionHandler> stalled = open.stream()
                .filter(handler -> handler.outbound.share.behind
                        && now - handler.outbound.share.behindSinceNanos >= stallTimeoutNanos)
                .filter(handler -> handler.outbound.share.bytes > 0)
                .sorted(Comparator.comparingLong(handler -> -handler.outbound.share.bytes))
                .toList();
        for (int i = 0; i < stalled.size() && totalBytes > bytes; i++) {
            stalled.get(i).shed("it does not read, and unsent output is over the limit of " + mostBytes + " bytes");
        }
    }

    private Level levelNow() {
        return totalBytes <= mostBytes
                ? Level.UNDER_LIMIT
                : totalBytes <= mostWithReserveBytes ? Level.ON_RESERVE : Level.FULL;
    }

    private void setLevel(Level now) {
        if (now != level) {
            level = now;
            open.forEach(handler -> handler.outbound.updateDelivering());
        }
    }
}
