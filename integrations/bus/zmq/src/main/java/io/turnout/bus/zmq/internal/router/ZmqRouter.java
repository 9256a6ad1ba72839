package io.turnout.bus.zmq.internal.router;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.turnout.bus.BusSettings;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Router;
import io.turnout.bus.zmq.internal.zmtp.Endpoints;
import io.turnout.engine.spi.Sockets;
import java.net.InetSocketAddress;
import java.nio.channels.spi.SelectorProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The ZeroMQ router: its listeners, and the one thread that serves them. It speaks ZMTP itself, since a library's ROUTER
 * socket gives an identity away before its key can be checked, and takes in messages of any size.
 */
public final class ZmqRouter implements Router {
    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("turnout-zmq-router", true), NioIoHandler.newFactory());
    /** It needs the addresses, so it comes after the listeners, which accept nothing until then. */
    private final CompletableFuture<MessageRouter> messageRouter = new CompletableFuture<>();

    private final PendingHandshakes pending = new PendingHandshakes(loop);
    private final List<String> addresses = new ArrayList<>();
    private final @Nullable Authenticator authenticator;

    private ZmqRouter(@Nullable Authenticator authenticator) {
        this.authenticator = authenticator;
    }

    public static Router start(PlatformConfig config, List<BusSettings> addresses) {
        ZmqRouter router = new ZmqRouter(config.authenticates() ? new Authenticator(config.home()) : null);
        List<Channel> listeners = addresses.stream().map(router::listen).toList();
        router.messageRouter.complete(new MessageRouter(config, router.addresses(), router.authenticator));
        listeners.forEach(listener -> listener.config().setAutoRead(true));
        return router;
    }

    @Override
    public List<String> addresses() {
        return List.copyOf(addresses);
    }

    @Override
    public void close() {
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private Channel listen(BusSettings address) {
        InetSocketAddress local = new InetSocketAddress(address.host(), address.port(Endpoints.DEFAULT_PORT));
        SocketProtocolFamily family = SocketProtocolFamily.of(Sockets.familyOf(local));
        ChannelFactory<ServerChannel> sockets = () -> new NioServerSocketChannel(SelectorProvider.provider(), family);
        ChannelFuture binding = new ServerBootstrap()
                .group(loop)
                .channelFactory(sockets)
                .option(ChannelOption.AUTO_READ, false)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        new ServerHandshake(channel, messageRouter.join(), pending, authenticator).start();
                    }
                })
                .bind(local)
                .awaitUninterruptibly();
        if (!binding.isSuccess()) {
            close();
            throw Failures.of("cannot listen on " + Endpoints.of(address), binding.cause());
        }
        int port = ((InetSocketAddress) binding.channel().localAddress()).getPort();
        addresses.add("tcp://" + address.host() + ":" + port);
        return binding.channel();
    }
}
