package io.turnout.transport.common.connection;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Bounds the sockets that have not logged in: their number, what each may send, and their memory together. Over a limit the
 * oldest is dropped, so idle sockets cannot keep out a client that logs in promptly. The loop owns it.
 */
public final class PendingLogins {
    /** Room for a WebSocket's request and a login of 8 KiB each. */
    public static final int MOST_BYTES = 16 * 1024;

    /** What TLS may send besides: a handshake with a chain of certificates, or the rest of a full record. */
    private static final int TLS_BYTES = 16 * 1024;

    /** What the JDK keeps in the middle of a TLS handshake. */
    private static final int TLS_STATE_BYTES = 12 * 1024;

    /** BufferPool grow by doubling. */
    private static final int HELD_PER_BYTE = 2;

    private static final long LEAST_MEMORY_BYTES = 16 << 20;

    /** An upper bound on the memory that each connection holds, oldest first. */
    private final Map<ConnectionHandler, Long> held = new LinkedHashMap<>();

    private final int most;
    private final long memoryBytes;
    private long totalBytes;

    PendingLogins(int most, long memoryBytes) {
        this.most = most;
        this.memoryBytes = Math.max(LEAST_MEMORY_BYTES, memoryBytes);
    }

    void add(ConnectionHandler handler) {
        if (held.size() >= most) {
            dropOldest("over " + most + " connections have yet to log in");
        }
        held.put(handler, 0L);
    }

    void remove(ConnectionHandler handler) {
        Long bytes = held.remove(handler);
        totalBytes -= bytes == null ? 0 : bytes;
    }

    /** Returns a handler to stand before any that gathers input. It leaves the pipeline once the client is in. */
    ChannelHandler watch(ConnectionHandler handler, boolean tls) {
        int mostBytes = MOST_BYTES + (tls ? TLS_BYTES : 0);
        return new ChannelInboundHandlerAdapter() {
            private long bytes;

            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                ByteBuf read = fitted(context, (ByteBuf) message);
                bytes += read.readableBytes();
                // The read that crosses the limit still passes, since it may hold a login and then the first messages.
                context.fireChannelRead(read);
                if (handler.client() != null) {
                    context.pipeline().remove(this);
                } else if (bytes <= mostBytes) {
                    count(handler, HELD_PER_BYTE * bytes + (tls ? TLS_STATE_BYTES : 0));
                } else if (!handler.isClosing()) {
                    handler.abort("it sent over " + mostBytes + " bytes before its login");
                }
            }
        };
    }

    /** A read's buffer may be far larger than what is in it, and a decoder would keep all of it. */
    private static ByteBuf fitted(ChannelHandlerContext context, ByteBuf read) {
        try {
            return context.alloc().buffer(read.readableBytes()).writeBytes(read);
        } finally {
            read.release();
        }
    }

    private void count(ConnectionHandler handler, long bytes) {
        Long before = held.replace(handler, bytes);
        totalBytes += before == null ? 0 : bytes - before;
        while (totalBytes > memoryBytes) {
            dropOldest("the connections that have yet to log in hold over " + memoryBytes + " bytes");
        }
    }

    private void dropOldest(String reason) {
        ConnectionHandler oldest = held.keySet().iterator().next();
        remove(oldest);
        oldest.abort(reason);
    }
}
