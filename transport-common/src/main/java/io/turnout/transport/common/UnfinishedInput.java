package io.turnout.transport.common;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;

/** Bounds the half-received messages of all sockets together. The loop owns it. */
final class UnfinishedInput {
    /** One socket's part. */
    static final class Share {
        private long bytes;
        private long lastRead;
    }

    private final Collection<Wire> open;
    private final long mostBytes;
    private long totalBytes;
    private long reads;

    UnfinishedInput(Collection<Wire> open, long mostBytes) {
        this.open = open;
        this.mostBytes = mostBytes;
    }

    /** Notes what a socket holds after a read, and makes room by dropping those that have sat longest on the most. */
    void update(Share share, long bytes) {
        totalBytes += bytes - share.bytes;
        share.bytes = bytes;
        share.lastRead = ++reads;
        while (totalBytes > mostBytes) {
            Collections.max(open, Comparator.comparingDouble(this::blame))
                    .shed("half-received messages are over the limit of " + mostBytes + " bytes");
        }
    }

    void release(Share share) {
        totalBytes -= share.bytes;
        share.bytes = 0;
    }

    /** A publisher that is not read from is not to blame for its silence. */
    private double blame(Wire wire) {
        Share share = wire.inbound.share;
        return (double) share.bytes * (wire.inbound.isThrottled() ? 1 : reads - share.lastRead + 1);
    }
}
