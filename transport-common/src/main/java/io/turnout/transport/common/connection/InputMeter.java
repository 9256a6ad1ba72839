package io.turnout.transport.common.connection;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.turnout.transport.common.internal.buffer.InputBuffer;

/** Stands before every handler that gathers input, and has what they hold counted after each read. The loop owns it. */
final class InputMeter extends ChannelDuplexHandler {
    /** What TLS may send before a login: a handshake with a chain of certificates, or the rest of a full record. */
    private static final int TLS_BYTES = 16 * 1024;

    /** Buffers grow by doubling. */
    private static final int HELD_PER_BYTE = 2;

    private final ConnectionHandler handler;
    private final PendingLogins pendingLogins;
    private final int mostBeforeLogin;
    private long bytesBeforeLogin;

    InputMeter(ConnectionHandler handler, PendingLogins pendingLogins, boolean tls) {
        this.handler = handler;
        this.pendingLogins = pendingLogins;
        mostBeforeLogin = PendingLogins.MOST_BYTES + (tls ? TLS_BYTES : 0);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf read = (ByteBuf) message;
        int length = read.readableBytes();
        // The read that crosses the limit still passes, since it may hold a login and then the first messages.
        context.fireChannelRead(handler.client() == null ? InputBuffer.fitted(context.alloc(), read) : read);
        if (handler.client() != null) {
            handler.inbound.count(length);
            return;
        }
        bytesBeforeLogin += length;
        if (bytesBeforeLogin <= mostBeforeLogin) {
            pendingLogins.count(handler, handler.socketBytes() + HELD_PER_BYTE * bytesBeforeLogin);
        } else if (!handler.isClosing()) {
            handler.abort("it sent over " + mostBeforeLogin + " bytes before its login");
        }
    }

    /** Netty's decoders ask for the rest of a frame even from a socket that is to be left unread. */
    @Override
    public void read(ChannelHandlerContext context) {
        if (context.channel().config().isAutoRead()) {
            context.read();
        }
    }
}
