package io.turnout.transport.common;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.turnout.transport.common.connection.ConnectionHandler;
import io.turnout.transport.common.connection.Connections;
import io.turnout.transport.common.internal.loop.ServerLoop;
import io.turnout.transport.common.socket.LingeringClose;
import io.turnout.transport.common.socket.ListeningSocket;
import java.net.InetSocketAddress;

/** Sets up the sockets that a listener accepts. */
final class Acceptor extends ChannelInitializer<SocketChannel> {
    /** Output that the kernel has not taken, past which deliveries wait in their queues. */
    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(32 * 1024, 64 * 1024);

    /** Linux would take megabytes for each client that does not read, out of memory that all sockets share. */
    private static final long UNSENT_IN_KERNEL_BYTES = 256 * 1024;

    private final Listener listener;
    private final Connections connections;

    private Acceptor(Listener listener, Connections connections) {
        this.listener = listener;
        this.connections = connections;
    }

    /** Returns the listener with the address that it is bound to. It waits for the loop, so another thread must call it. */
    static Listener listen(Listener listener, ServerLoop loop) {
        ServerBootstrap bootstrap = new ServerBootstrap()
                .group(loop.executor())
                .childOption(ChannelOption.ALLOCATOR, loop.allocator())
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNSENT_BYTES)
                .childHandler(new Acceptor(listener, loop.connections()));
        Channel channel = ListeningSocket.open(bootstrap, listener.name(), listener.address());
        loop.closeAtStop(channel);
        return new Listener(listener.protocol(), (InetSocketAddress) channel.localAddress(), listener.tls());
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // nothing can be done about a close that fails
    protected void initChannel(SocketChannel channel) {
        if (!connections.admitsAnother()) {
            channel.close();
            return;
        }
        if (channel instanceof EpollSocketChannel epoll) {
            epoll.config().setTcpNotSentLowAt(UNSENT_IN_KERNEL_BYTES);
        }
        channel.config().setRecvByteBufAllocator(connections.readSizes);
        LingeringClose closer = new LingeringClose();
        ServerTls tls = listener.tls();
        ConnectionHandler handler = new ConnectionHandler(
                channel,
                listener.protocol().newConnection(),
                connections,
                closer,
                () -> tls == null
                        ? null
                        : tls.certificateLogin(channel.pipeline().get(SslHandler.class)));
        channel.pipeline().addLast(closer, connections.newInputMeter(handler, tls != null));
        if (tls != null) {
            SslHandler ssl = tls.newHandler(channel.alloc());
            ssl.setHandshakeTimeoutMillis(0); // the time to log in covers it
            channel.pipeline().addLast(ssl);
        }
        listener.protocol().addFraming(channel.pipeline());
        channel.pipeline().addLast(handler);
    }
}
