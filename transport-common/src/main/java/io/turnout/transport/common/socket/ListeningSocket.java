package io.turnout.transport.common.socket;

import static io.turnout.transport.common.internal.Logging.LOG;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.turnout.engine.spi.Sockets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.channels.spi.SelectorProvider;
import java.util.concurrent.TimeUnit;

/** Opens the server's listening sockets, HTTP's included. */
public final class ListeningSocket {
    private ListeningSocket() {}

    /** Returns the kind of event loop that these sockets need. */
    public static IoHandlerFactory ioHandlers() {
        return Epoll.isAvailable() ? EpollIoHandler.newFactory() : NioIoHandler.newFactory();
    }

    /**
     * Waits for the bootstrap's loop, so another thread must call it.
     *
     * @throws UncheckedIOException if the address cannot be listened on
     */
    public static Channel open(ServerBootstrap bootstrap, String protocol, InetSocketAddress address) {
        ChannelFuture bound =
                bootstrap.channelFactory(socketsFor(address)).bind(address).awaitUninterruptibly();
        if (!bound.isSuccess()) {
            String reason = address.isUnresolved() ? "unknown host" : reasonOf(bound.cause());
            String message = "cannot listen for %s on %s:%d: %s"
                    .formatted(protocol, address.getHostString(), address.getPort(), reason);
            throw new UncheckedIOException(message, new IOException(bound.cause()));
        }
        bound.channel().pipeline().addLast(new AcceptFailures(protocol));
        return bound.channel();
    }

    private static String reasonOf(Throwable failure) {
        return String.valueOf(failure.getMessage()).replaceFirst("^\\w+\\(\\.\\.\\) failed[^:]*: ", "");
    }

    private static ChannelFactory<ServerChannel> socketsFor(InetSocketAddress address) {
        SocketProtocolFamily family = SocketProtocolFamily.of(Sockets.familyOf(address));
        return () -> Epoll.isAvailable()
                ? new EpollServerSocketChannel(family)
                : new NioServerSocketChannel(SelectorProvider.provider(), family);
    }

    /** Netty tries again each second by itself. This says so once a minute, in place of a stack trace each time. */
    private static final class AcceptFailures extends ChannelInboundHandlerAdapter {
        private final String protocol;
        private long quietUntilNanos = System.nanoTime();

        AcceptFailures(String protocol) {
            this.protocol = protocol;
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            if (System.nanoTime() - quietUntilNanos >= 0) {
                quietUntilNanos = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
                LOG.log(
                        System.Logger.Level.WARNING,
                        "cannot accept {0} connections, and will keep trying: {1}",
                        protocol,
                        reasonOf(cause));
            }
        }
    }
}
