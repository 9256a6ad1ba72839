package io.turnout.transport.common;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslHandler;

/** Sets up the sockets that a listener accepts. */
final class Acceptor extends ChannelInitializer<SocketChannel> {
    /** Output that the kernel has not taken, past which deliveries wait in their queues. */
    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(32 * 1024, 64 * 1024);

    /** Linux would take megabytes for each client that does not read, out of memory that all sockets share. */
    private static final long UNSENT_IN_KERNEL_BYTES = 256 * 1024;

    private final Listener listener;
    private final Sockets sockets;

    private Acceptor(Listener listener, Sockets sockets) {
        this.listener = listener;
        this.sockets = sockets;
    }

    /** Waits for the loop, so another thread must call it. */
    static Channel listen(Listener listener, EventLoop loop, Sockets sockets, Buffers buffers) {
        ServerBootstrap bootstrap = new ServerBootstrap()
                .group(loop)
                .childOption(ChannelOption.ALLOCATOR, buffers)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNSENT_BYTES)
                .childHandler(new Acceptor(listener, sockets));
        return ListeningSocket.open(bootstrap, listener.name(), listener.address());
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // nothing can be done about a close that fails
    protected void initChannel(SocketChannel channel) {
        if (!sockets.admitsAnother()) {
            channel.close();
            return;
        }
        if (channel instanceof EpollSocketChannel epoll) {
            epoll.config().setTcpNotSentLowAt(UNSENT_IN_KERNEL_BYTES);
        }
        channel.config().setRecvByteBufAllocator(sockets.readSizes);
        LingeringClose closer = new LingeringClose();
        ServerTls tls = listener.tls();
        Wire wire = new Wire(channel, listener.protocol().newConnection(), sockets, closer, tls);
        channel.pipeline().addLast(closer, sockets.strangers.watch(wire, tls != null));
        if (tls != null) {
            SslHandler handler = tls.newHandler(channel.alloc());
            handler.setHandshakeTimeoutMillis(0); // the time to log in covers it
            channel.pipeline().addLast(handler);
        }
        listener.protocol().addFraming(channel.pipeline());
        channel.pipeline().addLast(wire);
    }
}
