package io.turnout.transport.common;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.turnout.broker.spi.Client;

/** Decides when one socket's output is sent, and holds deliveries back while it is behind. The loop owns it. */
@SuppressWarnings("FutureReturnValueIgnored") // nothing can be done about a close that fails
final class Outbound {
    /** Replies that may pile up for a peer that does not read, before its requests are left unread too. */
    private static final int UNREAD_REPLY_BYTES = 1 << 20;

    final UnsentOutput.Share share = new UnsentOutput.Share();

    private final Wire wire;
    private final Channel channel;
    private final Sockets sockets;
    private final Output output;

    /** Whether the socket has been full since an earlier turn, so that no delivery is among what is written now. */
    private boolean stalled;

    private long bytesWhileStalled;
    private boolean awaitingFlush;
    private boolean spoke;

    Outbound(Wire wire, Channel channel, Sockets sockets) {
        this.wire = wire;
        this.channel = channel;
        this.sockets = sockets;
        output = new Output(channel);
    }

    ByteBuf out(int bytes) {
        ByteBuf current = output.withRoom(bytes);
        return current != null ? current : nextBuffer(bytes);
    }

    /** Sends what has been written. Returns false if it must wait for the journal. */
    boolean flush() {
        awaitingFlush = !send();
        stalled = !channel.isWritable();
        countUnsent();
        return !awaitingFlush;
    }

    void onWritable() {
        stalled = false;
        bytesWhileStalled = 0;
        wire.inbound.updateReading();
        wire.inbound.retrySoon();
        share.setBehind(false); // it does read, so the patience with it starts again
        countUnsent();
    }

    /** Keeps what has been written for the last flush. All that is written once the wire is closing is discarded. */
    void finish() {
        output.handOver();
        requestFlush();
    }

    void discard() {
        output.discard();
    }

    void countUnsent() {
        if (share.setBehind(output.isWaiting()) && sockets.unsent.isOverLimit()) {
            updateDelivering();
        }
        sockets.unsent.update(share, output.heldBytes());
    }

    void updateDelivering() {
        Client client = wire.client();
        if (client != null) {
            client.allowDeliveriesUpTo(
                    wire.isClosing() || !channel.isWritable() ? -1 : sockets.unsent.largestDelivery(share));
        }
    }

    boolean isShortOfRoom() {
        return isBackedUp() || sockets.unsent.isOverLimit();
    }

    boolean isBackedUp() {
        return channel.bytesBeforeWritable() > UNREAD_REPLY_BYTES;
    }

    /** Tells whether the peer has left so many replies unread that its requests must wait. */
    boolean hasTooManyReplies() {
        return bytesWhileStalled >= UNREAD_REPLY_BYTES;
    }

    boolean takeSpoke() {
        boolean result = spoke;
        spoke = false;
        return result;
    }

    private ByteBuf nextBuffer(int bytes) {
        if (wire.isClosing()) {
            output.discard();
        } else if (awaitingFlush) {
            send();
        }
        requestFlush();
        ByteBuf fresh = output.start(bytes, sockets.unsent.isOverLimit());
        countUnsent();
        return fresh;
    }

    private void requestFlush() {
        if (!awaitingFlush) {
            awaitingFlush = true;
            sockets.flushLater(this);
        }
    }

    private boolean send() {
        if (wire.isClosing()) {
            output.discard();
        } else {
            int length = output.handOver();
            if (stalled) {
                bytesWhileStalled += length;
                wire.inbound.updateReading();
            }
        }
        Client client = wire.client();
        if (client != null && client.awaitsSync() && channel.isActive()) {
            return false;
        }
        spoke = true;
        if (wire.isClosing()) {
            channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
        } else {
            channel.flush();
        }
        return true;
    }
}
