package io.turnout.transport.common.connection;

import static io.turnout.transport.common.internal.Logging.LOG;
import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandler;
import io.turnout.broker.PeerText;
import io.turnout.broker.User;
import io.turnout.broker.spi.Broker;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Client;
import io.turnout.broker.spi.Login;
import io.turnout.broker.spi.Peer;
import io.turnout.transport.common.socket.InputHolder;
import io.turnout.transport.common.socket.LingeringClose;
import io.turnout.transport.common.socket.Relays;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * The Netty handler that runs one {@link Connection}, from accept through login to close. The connection's methods of the same
 * names say what these do. The loop owns it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // nothing can be done about a close that fails
public final class ConnectionHandler extends ChannelInboundHandlerAdapter {
    private static final long LAST_WRITE_MILLIS = 10_000;

    /** The heap of a socket and its protocol's state, as measured and rounded up. */
    private static final int SOCKET_BYTES = 5 * 1024;

    /** What the JDK keeps for TLS, which is most in the middle of a handshake. */
    private static final int TLS_BYTES = 12 * 1024;

    private static final int PER_PROPERTY_BYTES = 128;

    final Inbound inbound;
    final Outbound outbound;

    private final Channel channel;
    private final Connection connection;
    private final Connections connections;
    private final SocketAccount.Share state;
    private final LingeringClose closer;
    private final SocketAddress remoteAddress;
    private final Supplier<@Nullable String> certificateLogin;

    private @Nullable Future<?> pendingLogin;
    private @Nullable Client client;
    private @Nullable Heartbeats heartbeats;
    private @Nullable Future<?> deadline;
    private long fixedBytes;
    private boolean closing;

    public ConnectionHandler(
            Channel channel,
            Connection connection,
            Connections connections,
            LingeringClose closer,
            Supplier<@Nullable String> certificateLogin) {
        this.channel = channel;
        this.connection = connection;
        this.connections = connections;
        this.closer = closer;
        this.certificateLogin = certificateLogin;
        inbound = new Inbound(this, channel, connection, connections);
        outbound = new Outbound(this, channel, connections);
        state = connections.memory.state.open(this::shed);
        remoteAddress = channel.remoteAddress();
        connection.attach(this);
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        connections.add(this);
        abortAfter(connections.handshakeMillis(), "it did not log in in time");
        channel.closeFuture().addListener(closed -> channel.eventLoop().execute(this::onClosed));
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        broker().applyUserChanges(); // so that what is sent after a change has returned meets the change
        inbound.onRead(message);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof InputHolder holder) {
            inbound.addHolder(holder);
        } else if (event instanceof ChannelInputShutdownEvent) {
            closer.onInputEnded();
            if (client != null || isLoggingIn()) {
                inbound.onEnd();
            } else if (!closing) {
                abort("it left before it logged in");
            }
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (channel.isWritable()) {
            outbound.onWritable();
        }
        outbound.updateDelivering();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof Error error) {
            connections.onError.accept(error);
            abort("the server has failed");
            return;
        }
        // Netty's epoll drops a socket whose input has ended, and then fails to wait for room in it.
        boolean unwatched = inbound.hasEnded() && cause instanceof UncheckedIOException;
        if (!(cause instanceof IOException || cause instanceof DecoderException || unwatched)) {
            LOG.log(ERROR, "closing the connection from " + remoteAddress + " after an internal error", cause);
        } else if (cause.getCause() instanceof SSLException failure && !closing) {
            // Netty's words for this one spell out all that was sent, password and all.
            String reason = failure instanceof NotSslRecordException ? "it does not speak TLS" : failure.getMessage();
            LOG.log(INFO, "TLS with {0} failed: {1}", remoteAddress, PeerText.forLog(String.valueOf(reason)));
        }
        abort(cause.getClass().getName());
    }

    /** Closes the socket now, for the memory that it holds. The peer is told why if the socket has room for that. */
    void shed(String reason) {
        LOG.log(WARNING, "dropping the connection from {0}: {1}", remoteAddress, reason);
        closeShares();
        try {
            evict(reason);
            outbound.flush();
        } finally {
            abort(reason);
        }
    }

    int socketBytes() {
        return SOCKET_BYTES + (channel.pipeline().get(SslHandler.class) != null ? TLS_BYTES : 0);
    }

    void countState() {
        state.setOrDrop(fixedBytes + connection.heapBytes());
    }

    ByteBufAllocator allocator() {
        return channel.alloc();
    }

    Broker broker() {
        return connections.broker();
    }

    void logIn(Login login, Consumer<User> admitted, Consumer<BrokerException> refused) {
        CompletableFuture<User> outcome = new CompletableFuture<>();
        connections.gate.logIn(Relays.isMarked(channel) ? login.asRelayed() : login, remoteAddress, outcome);
        if (!outcome.isDone()) {
            pendingLogin = outcome;
            inbound.updateReading();
        }
        outcome.whenComplete((user, failure) -> {
            boolean waited = isLoggingIn();
            pendingLogin = null;
            try {
                if (!closing) {
                    answerLogin(user, failure, admitted, refused);
                }
            } catch (Throwable e) { // which the future would swallow
                channel.pipeline().fireExceptionCaught(e);
            }
            if (waited) {
                inbound.retry();
            }
        });
    }

    boolean isLoggingIn() {
        return pendingLogin != null;
    }

    @Nullable
    String certificateLogin() {
        return certificateLogin.get();
    }

    Client open(User user, String virtualHost) {
        if (client != null) {
            throw new IllegalStateException("this connection is already open");
        }
        fixedBytes = socketBytes();
        connections.memory.checkRoomForConnection(fixedBytes);
        client = broker().connect(broker().current(user), virtualHost, () -> abort("the broker dropped it"));
        client.onEviction(this::evict);
        state.set(fixedBytes);
        connections.pendingLogins.remove(this);
        cancelDeadline();
        if (connections.memory.isOutputOver()) {
            outbound.updateDelivering();
        }
        return client;
    }

    void identify(String protocol, Map<String, ?> properties) {
        fixedBytes += (long) PER_PROPERTY_BYTES * properties.size()
                + 2L * properties.toString().length();
        if (client != null
                && remoteAddress instanceof InetSocketAddress remote
                && channel.localAddress() instanceof InetSocketAddress local) {
            client.identify(
                    new Peer(protocol, remote, local, channel.pipeline().get(SslHandler.class) != null, properties));
        }
    }

    void startHeartbeats(long sendMillis, long timeoutMillis) {
        if (heartbeats == null && !closing && (sendMillis > 0 || timeoutMillis > 0)) {
            heartbeats = new Heartbeats(this, channel.eventLoop(), sendMillis, timeoutMillis);
        }
    }

    void beat() {
        if (!closing && channel.isWritable()) {
            connection.writeHeartbeat();
        }
    }

    void evict(String reason) {
        if (!closing) {
            connection.onEvicted(reason);
            close();
        }
    }

    /** All that the peer will ever send has been handled, but it may still be reading. */
    void onInputHandled() {
        abortAfter(LAST_WRITE_MILLIS, "its last replies did not come in time");
        connection.onInputEnded();
    }

    void close() {
        if (!closing) {
            closeWithin(LAST_WRITE_MILLIS);
            outbound.finish();
            closing = true;
            inbound.updateReading();
        }
    }

    void closeWithin(long millis) {
        if (client != null) {
            client.close();
        }
        abortAfter(millis, "it did not finish closing in time");
    }

    /** Closes the socket now. This may be in the middle of a delivery, so the client is closed later. */
    void abort(String reason) {
        LOG.log(DEBUG, "closing the connection from {0}: {1}", remoteAddress, reason);
        closing = true;
        if (client != null) {
            client.setWritable(false);
        }
        closer.abort();
    }

    @Nullable
    Client client() {
        return client;
    }

    boolean isClosing() {
        return closing;
    }

    SocketAddress remoteAddress() {
        return remoteAddress;
    }

    private static void answerLogin(
            User user, @Nullable Throwable failure, Consumer<User> admitted, Consumer<BrokerException> refused)
            throws Throwable {
        try {
            if (failure != null) {
                throw failure;
            }
            admitted.accept(user);
        } catch (BrokerException e) {
            refused.accept(e);
        }
    }

    private void abortAfter(long millis, String reason) {
        cancelDeadline();
        if (channel.isOpen()) {
            deadline = channel.eventLoop().schedule(() -> abort(reason), millis, MILLISECONDS);
        }
    }

    private void cancelDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
        }
    }

    private void closeShares() {
        state.close();
        inbound.share.close();
        outbound.share.close();
    }

    private void onClosed() {
        closing = true;
        connections.remove(this);
        closeShares();
        if (pendingLogin != null) {
            pendingLogin.cancel(false);
        }
        cancelDeadline();
        if (heartbeats != null) {
            heartbeats.stop();
        }
        inbound.discard();
        outbound.discard();
        try {
            if (client != null) {
                client.close();
            }
        } finally {
            connection.onClosed();
        }
    }
}
