package io.turnout.transport.common;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;

/** Bounds what all the sockets that have not logged in may send, and so the memory that they hold. The loop owns it. */
final class Strangers {
    private static final int MOST_BYTES = 16 << 20;

    /** An ordinary login fits in this, and so is let in whatever the others send. */
    private static final int ASSURED_BYTES = 8 * 1024;

    private long totalBytes;

    /** Returns a handler to stand before any that gathers input. It leaves the pipeline once the client is in. */
    ChannelHandler watch(Wire wire) {
        return new ChannelInboundHandlerAdapter() {
            private long ownBytes;

            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                int length = ((ByteBuf) message).readableBytes();
                ownBytes += length;
                totalBytes += length;
                context.fireChannelRead(message);
                if (wire.hasClient()) {
                    context.pipeline().remove(this);
                } else if (ownBytes > ASSURED_BYTES && totalBytes > MOST_BYTES) {
                    wire.abort("those who have not logged in have sent too much");
                }
            }

            @Override
            public void handlerRemoved(ChannelHandlerContext context) {
                totalBytes -= ownBytes;
            }
        };
    }
}
