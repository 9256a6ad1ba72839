package io.turnout.transport.stomp;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.TooLongFrameException;
import io.turnout.codec.stomp.StompLimits;

/**
 * Closes a WebSocket that sends too much before it has logged in. Netty gathers a whole WebSocket frame before STOMP's
 * limits see any of it, so this stands in front of Netty's codecs, and is removed at the login.
 */
final class LoginBudget extends ChannelInboundHandlerAdapter {
    /** Room for the HTTP request and the largest CONNECT. */
    static final int BYTES = 2 * StompLimits.DEFAULT.maxHeadBytes();

    private long received;

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        // The read that crosses the limit still passes, since it may hold CONNECT and then the client's first messages.
        if (received <= BYTES) {
            received += bytes.readableBytes();
            context.fireChannelRead(bytes);
        } else {
            bytes.release();
            context.fireExceptionCaught(new TooLongFrameException("it sent over " + BYTES + " bytes before its login"));
        }
    }
}
