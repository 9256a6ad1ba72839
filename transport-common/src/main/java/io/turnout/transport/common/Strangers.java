package io.turnout.transport.common;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.LinkedHashSet;
import java.util.Set;

/** Bounds the sockets that have not logged in, and what each may send, and so their memory. The loop owns it. */
final class Strangers {
    /** Room for a WebSocket's request and a login of 8 KiB each. */
    static final int MOST_BYTES = 16 * 1024;

    /** What TLS may send besides: a handshake with a chain of certificates, or the rest of a full record. */
    static final int TLS_BYTES = 16 * 1024;

    private final Set<Wire> oldestFirst = new LinkedHashSet<>();
    private final int most;

    Strangers(int most) {
        this.most = most;
    }

    /** Makes room by dropping the oldest, so that silent sockets cannot keep out a client that logs in at once. */
    void add(Wire wire) {
        if (oldestFirst.size() >= most) {
            Wire oldest = oldestFirst.iterator().next();
            remove(oldest);
            oldest.abort("over " + most + " connections have yet to log in");
        }
        oldestFirst.add(wire);
    }

    void remove(Wire wire) {
        oldestFirst.remove(wire);
    }

    /** Returns a handler to stand before any that gathers input. It leaves the pipeline once the client is in. */
    static ChannelHandler watch(Wire wire, int mostBytes) {
        return new ChannelInboundHandlerAdapter() {
            private long bytes;

            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                // The read that crosses the limit still passes, since it may hold a login and then the first messages.
                bytes += ((ByteBuf) message).readableBytes();
                context.fireChannelRead(message);
                if (wire.hasClient()) {
                    context.pipeline().remove(this);
                } else if (bytes > mostBytes && !wire.isClosing()) {
                    wire.abort("it sent over " + mostBytes + " bytes before its login");
                }
            }
        };
    }
}
