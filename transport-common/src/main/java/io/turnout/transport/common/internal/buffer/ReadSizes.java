package io.turnout.transport.common.internal.buffer;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.util.UncheckedBooleanSupplier;

/**
 * Sizes reads so that all busy sockets together hold about 1 MiB of input that has yet to be decoded. The loop owns it.
 */
@SuppressWarnings("deprecation")
public // Netty's own interface returns the deprecated Handle
final class ReadSizes extends AdaptiveRecvByteBufAllocator {
    private static final int FIRST_BYTES = 1024;
    private static final int LEAST_SHARE_BYTES = 16 * 1024;
    private static final int LARGEST_BYTES = 256 * 1024;
    private static final int TURN_BYTES = 1 << 20;

    private int shareBytes = LARGEST_BYTES;
    private int busySockets;
    private int waitingSockets;

    public ReadSizes() {
        super(FIRST_BYTES, FIRST_BYTES, LARGEST_BYTES);
        maxMessagesPerRead(1); // keeps sockets fair, and lets what came reach consumers before more is read
    }

    /** Counts sockets whose input waits for the scheduler, which are busy though they are not read from. */
    public void countWaiting(int change) {
        waitingSockets += change;
    }

    public void endTurn() {
        if (busySockets + waitingSockets > 0) {
            shareBytes = Math.max(LEAST_SHARE_BYTES, TURN_BYTES / (busySockets + waitingSockets));
            busySockets = 0;
        }
    }

    @Override
    public Handle newHandle() {
        return new Share((ExtendedHandle) super.newHandle());
    }

    private final class Share extends DelegatingHandle implements ExtendedHandle {
        Share(ExtendedHandle adaptive) {
            super(adaptive);
        }

        @Override
        public ByteBuf allocate(ByteBufAllocator allocator) {
            return allocator.ioBuffer(Math.min(guess(), shareBytes));
        }

        @Override
        public void lastBytesRead(int bytes) {
            busySockets += bytes >= LEAST_SHARE_BYTES ? 1 : 0;
            super.lastBytesRead(bytes);
        }

        @Override
        public boolean continueReading(UncheckedBooleanSupplier maybeMore) {
            return ((ExtendedHandle) delegate()).continueReading(maybeMore);
        }
    }
}
