package io.turnout.management.http;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.turnout.broker.Users;
import io.turnout.transport.common.ServerTls;
import io.turnout.transport.common.WireServer;
import io.turnout.transport.common.socket.ListeningSocket;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves HTTP on a thread of its own, so that it can answer while the broker's event loop cannot. */
public final class HttpListener implements AutoCloseable {
    private static final int WORKERS = 16;
    private static final int LINE_BYTES = 4096;
    private static final int HEADER_BYTES = 8192;
    private static final int READ_BYTES = 2048;

    private final EventLoopGroup thread =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("turnout-http"), ListeningSocket.ioHandlers());
    private final ThreadPoolExecutor workers = new ThreadPoolExecutor(
            WORKERS,
            WORKERS,
            10,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(ConnectionLimits.MOST_CONNECTIONS),
            new DefaultThreadFactory("turnout-http-worker", true));
    private final List<Channel> listening = new ArrayList<>();
    private final RequestDispatcher dispatcher;
    private final @Nullable ServerTls tls;

    /** The routes are asked for at the first request, so that a server starts without loading them. */
    public HttpListener(
            WireServer wire, Users users, @Nullable ServerTls tls, BrowserGuard guard, Supplier<Routes> routes) {
        this.tls = tls;
        workers.allowCoreThreadTimeOut(true);
        dispatcher = new RequestDispatcher(
                guard,
                new Logins(wire, users, tls),
                routes,
                workers,
                new HttpMemory(wire.loop().memory().http));
    }

    /**
     * Takes an address, and returns it with its port. Connections wait there until {@link #start}.
     *
     * @throws UncheckedIOException if the address cannot be listened on
     */
    public InetSocketAddress listen(InetSocketAddress address, boolean secure) {
        ServerTls layer = secure ? Objects.requireNonNull(tls, "HTTPS needs a certificate") : null;
        ServerBootstrap bootstrap = new ServerBootstrap()
                .group(thread)
                .option(ChannelOption.AUTO_READ, false)
                .option(ChannelOption.ALLOCATOR, UnpooledByteBufAllocator.DEFAULT)
                .childOption(ChannelOption.ALLOCATOR, UnpooledByteBufAllocator.DEFAULT)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        accept(channel, layer);
                    }
                });
        Channel bound = ListeningSocket.open(bootstrap, secure ? "https" : "http", address);
        listening.add(bound);
        return (InetSocketAddress) bound.localAddress();
    }

    public void start() {
        listening.forEach(channel -> channel.config().setAutoRead(true));
    }

    /** Closes every socket. A request under way is carried out, but not answered. */
    @Override
    public void close() {
        workers.shutdown();
        thread.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // nothing can be done about a close that fails
    private void accept(SocketChannel channel, @Nullable ServerTls layer) {
        if (!dispatcher.limits.admit(channel)) {
            channel.close();
            return;
        }
        channel.config().setRecvByteBufAllocator(new FixedRecvByteBufAllocator(READ_BYTES));
        if (layer != null) {
            channel.pipeline().addLast(layer.newHandler(channel.alloc()));
        }
        HttpDecoderConfig decoding = new HttpDecoderConfig()
                .setMaxInitialLineLength(LINE_BYTES)
                .setMaxHeaderSize(HEADER_BYTES)
                .setMaxChunkSize(READ_BYTES)
                .setHeadersFactory(new BoundedHeadersFactory())
                .setTrailersFactory(new BoundedHeadersFactory());
        channel.pipeline().addLast(new HttpServerCodec(decoding), new HttpConnection(dispatcher, channel));
    }
}
