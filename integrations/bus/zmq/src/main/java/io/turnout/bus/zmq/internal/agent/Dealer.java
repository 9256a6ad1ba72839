package io.turnout.bus.zmq.internal.agent;

import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.turnout.bus.vip.AgentSettings;
import io.turnout.bus.zmq.internal.zmtp.Endpoints;
import io.turnout.bus.zmq.internal.zmtp.ZmtpConnection;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** An agent's connection to its router. Any thread may call it; an event loop shared by all agents runs it. */
final class Dealer {
    /** Above the router's limit, since the router adds to a message, and VOLTTRON's has none. */
    private static final int MAX_MESSAGE_BYTES = 128 * 1024 * 1024;

    private static final EventLoopGroup LOOPS = new MultiThreadIoEventLoopGroup(
            2, new DefaultThreadFactory("turnout-zmq", true), NioIoHandler.newFactory());

    /** What the dealer's thread does with what arrives. None of it may wait. */
    interface Listener {
        void onFrames(byte[][] frames);

        /** Retries what could not be passed on at once, and tells whether some is left. */
        boolean catchUp();
    }

    @SuppressWarnings("ArrayRecordComponent") // never compared, and a copy would cost every message
    private record Outgoing(byte[][] frames, Runnable onSent) {}

    private final Queue<Outgoing> outgoing = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean workDue = new AtomicBoolean();
    private final CompletableFuture<Throwable> ended = new CompletableFuture<>();
    private final EventLoop loop = LOOPS.next();
    private final Listener listener;
    private final ClientHandshake introduction;
    private final InetSocketAddress router;
    private final Channel channel;
    private final ZmtpConnection connection;
    private boolean open;
    private boolean retryDue;

    Dealer(AgentSettings agent, Listener listener) throws IOException {
        this.listener = listener;
        introduction = new ClientHandshake(agent);
        router = new InetSocketAddress(
                InetAddress.getByName(agent.bus().host()), agent.bus().port(Endpoints.DEFAULT_PORT));
        channel = new NioSocketChannel();
        connection = new ZmtpConnection(channel, introduction.usesCurve(), greeting -> onGreeting(), ended::complete);
    }

    void connect() {
        loop.execute(() -> {
            var unused = loop.register(channel);
            unused = channel.connect(router).addListener(attempt -> {
                if (attempt.isSuccess()) {
                    connection.greet(false);
                } else {
                    ended.complete(new IOException("no router accepts the connection", attempt.cause()));
                    connection.end(attempt.cause());
                }
            });
        });
    }

    /** Completes with the cause when the connection is lost or closed. */
    CompletableFuture<Throwable> ended() {
        return ended;
    }

    void send(byte[][] frames, Runnable onSent) {
        outgoing.add(new Outgoing(frames, onSent));
        wake();
    }

    /** Has the event loop send what waits, and the listener retry its backlog. */
    void wake() {
        if (!workDue.get() && workDue.compareAndSet(false, true)) {
            loop.execute(this::work);
        }
    }

    /** Sends what can be sent at once, and closes. */
    void close() {
        loop.execute(() -> {
            work();
            connection.end(new IOException("the connection is closed"));
        });
        if (!loop.inEventLoop()) {
            ended.join();
        }
    }

    private void onGreeting() throws ProtocolException {
        introduction.start(connection, framing -> {
            connection.open(framing, MAX_MESSAGE_BYTES, this::onMessage, this::wake);
            open = true;
            wake();
        });
    }

    private void onMessage(byte[][] frames) {
        listener.onFrames(frames);
        wake();
    }

    private void work() {
        workDue.set(false);
        if (listener.catchUp() && !retryDue && !ended.isDone()) {
            retryDue = true;
            var unused = loop.schedule(this::retry, 1, TimeUnit.MILLISECONDS);
        }
        for (Outgoing next; open && connection.hasRoom() && (next = outgoing.poll()) != null; ) {
            connection.write(next.frames());
            next.onSent().run();
        }
    }

    private void retry() {
        retryDue = false;
        work();
    }
}
