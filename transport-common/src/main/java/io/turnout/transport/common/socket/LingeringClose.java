package io.turnout.transport.common.socket;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.SocketChannel;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Closes a socket's output first, and its input when the peer follows or a moment has passed. Closing both at once with
 * input unread would send a reset, which can destroy the error frame that tells the peer what it did wrong.
 */
@SuppressWarnings("FutureReturnValueIgnored") // nothing can be done about a close that fails
public final class LingeringClose extends ChannelOutboundHandlerAdapter {
    private static final long LINGER_MILLIS = 1000;

    private @Nullable ChannelHandlerContext own;

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        own = context;
    }

    /** Closes the socket now, past any handler that would first want to say goodbye. */
    public void abort() {
        Objects.requireNonNull(own).close();
    }

    /** Closes a socket that was only waiting for the peer to follow. */
    public void onInputEnded() {
        if (((SocketChannel) Objects.requireNonNull(own).channel()).isOutputShutdown()) {
            abort();
        }
    }

    @Override
    public void close(ChannelHandlerContext context, ChannelPromise promise) {
        SocketChannel channel = (SocketChannel) context.channel();
        if (!channel.isActive() || channel.isInputShutdown()) {
            context.close(promise);
            return;
        }
        channel.shutdownOutput();
        Future<?> deadline = context.executor().schedule(() -> context.close(), LINGER_MILLIS, TimeUnit.MILLISECONDS);
        channel.closeFuture().addListener(closed -> {
            deadline.cancel(false);
            promise.trySuccess();
        });
    }
}
