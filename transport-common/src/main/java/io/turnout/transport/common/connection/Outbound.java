package io.turnout.transport.common.connection;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.turnout.broker.spi.Client;
import io.turnout.transport.common.internal.buffer.OutputBuffer;

/** Decides when one socket's output is sent, and holds deliveries back while it is behind. The loop owns it. */
@SuppressWarnings("FutureReturnValueIgnored") // nothing can be done about a close that fails
final class Outbound {
    /** Replies that may pile up for a peer that does not read, before its requests are left unread too. */
    private static final int UNREAD_REPLY_BYTES = 1 << 20;

    /** A socket that holds nothing may take one message of this size however much others hold, so that they cannot stall it. */
    private static final int ASSURED_BYTES = 1024;

    final SocketAccount.Share share;

    private final ConnectionHandler handler;
    private final Channel channel;
    private final Connections connections;
    private final OutputBuffer output;
    private final Runnable flushSoon;

    /** Whether the socket has been full since an earlier turn, so that no delivery is among what is written now. */
    private boolean stalled;

    private long bytesWhileStalled;
    private boolean awaitingFlush;
    private boolean sent;

    Outbound(ConnectionHandler handler, Channel channel, Connections connections) {
        this.handler = handler;
        this.channel = channel;
        this.connections = connections;
        output = new OutputBuffer(channel);
        flushSoon = connections.broker().newWriter(this::flush);
        share = connections.memory.output.open(handler::shed);
    }

    ByteBuf out(int bytes) {
        ByteBuf current = output.withRoom(bytes);
        return current != null ? current : nextBuffer(bytes);
    }

    /** Has output that waited for the journal or a long operation sent, if it now may be. Tells whether it may. */
    boolean release() {
        boolean free = !isHeld();
        if (free) {
            flushSoon.run();
        }
        return free;
    }

    void onWritable() {
        stalled = false;
        bytesWhileStalled = 0;
        handler.inbound.updateReading();
        handler.inbound.retrySoon();
        share.setBehind(false); // the peer is reading, so its stall timeout starts again
        countUnsent();
    }

    /** Keeps what has been written for the last flush. All that is written once the connection is closing is discarded. */
    void finish() {
        output.handOver();
        requestFlush();
    }

    void discard() {
        output.discard();
    }

    void countUnsent() {
        share.setBehind(output.isWaiting());
        share.set(output.heldBytes());
        connections.memory.onOutputCounted();
        if (connections.memory.isOutputOver()) {
            updateDelivering();
        }
    }

    void updateDelivering() {
        Client client = handler.client();
        if (client != null) {
            client.allowDeliveriesUpTo(handler.isClosing() || !channel.isWritable() ? -1 : largestDelivery());
        }
    }

    private int largestDelivery() {
        return Math.max(connections.memory.largestDelivery(share), share.bytes() == 0 ? ASSURED_BYTES : -1);
    }

    boolean isShortOfRoom() {
        return isBackedUp() || connections.memory.isOutputOver();
    }

    boolean isBackedUp() {
        return channel.bytesBeforeWritable() > UNREAD_REPLY_BYTES;
    }

    /** Tells whether the peer has left so many replies unread that its requests must wait. */
    boolean hasTooManyReplies() {
        return bytesWhileStalled >= UNREAD_REPLY_BYTES;
    }

    boolean takeSent() {
        boolean result = sent;
        sent = false;
        return result;
    }

    void flush() {
        awaitingFlush = !send();
        if (awaitingFlush) {
            connections.hold(this);
        }
        stalled = !channel.isWritable();
        countUnsent();
    }

    private boolean isHeld() {
        Client client = handler.client();
        return client != null && client.awaitsSync() && channel.isActive();
    }

    private ByteBuf nextBuffer(int bytes) {
        if (handler.isClosing()) {
            output.discard();
        } else if (awaitingFlush) {
            send();
        }
        requestFlush();
        connections.broker().chargeOutput(bytes);
        ByteBuf fresh = output.start(bytes, connections.memory.isOutputOver());
        countUnsent();
        return fresh;
    }

    private void requestFlush() {
        if (!awaitingFlush) {
            awaitingFlush = true;
            flushSoon.run();
        }
    }

    private boolean send() {
        if (handler.isClosing()) {
            output.discard();
        } else {
            int length = output.handOver();
            connections.broker().chargeOutput(length);
            if (stalled) {
                bytesWhileStalled += length;
                handler.inbound.updateReading();
            }
        }
        if (isHeld()) {
            return false;
        }
        sent = true;
        if (handler.isClosing()) {
            channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
        } else {
            channel.flush();
        }
        return true;
    }
}
