package io.turnout.transport.common.connection;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;

/** Bounds the half-received messages of all sockets together. The loop owns it. */
final class UnfinishedInput {
    /** One socket's part of the total. */
    static final class Share {
        private long bytes;
        private long lastRead;
    }

    private final Collection<ConnectionHandler> open;
    private final long mostBytes;
    private long totalBytes;
    private long reads;

    UnfinishedInput(Collection<ConnectionHandler> open, long mostBytes) {
        this.open = open;
        this.mostBytes = mostBytes;
    }

    /** Records what a socket holds after a read. Over the limit, drops those with the most bytes times idle time. */
    void update(Share share, long bytes) {
        totalBytes += bytes - share.bytes;
        share.bytes = bytes;
        share.lastRead = ++reads;
        while (totalBytes > mostBytes) {
            Collections.max(open, Comparator.comparingDouble(this::evictionScore))
                    .shed("half-received messages are over the limit of " + mostBytes + " bytes");
        }
    }

    void release(Share share) {
        totalBytes -= share.bytes;
        share.bytes = 0;
    }

    /** Idle time does not count against a throttled publisher, since the server is not reading from it. */
    private double evictionScore(ConnectionHandler handler) {
        Share share = handler.inbound.share;
        return (double) share.bytes * (handler.inbound.isThrottled() ? 1 : reads - share.lastRead + 1);
    }
}
