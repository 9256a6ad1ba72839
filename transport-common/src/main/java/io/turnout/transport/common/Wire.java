package io.turnout.transport.common;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import io.turnout.broker.PeerText;
import io.turnout.broker.User;
import io.turnout.broker.spi.Broker;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Client;
import io.turnout.broker.spi.Login;
import io.turnout.broker.spi.Peer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The socket under a {@link Connection}, whose methods of the same names say what these do. The loop owns it. */
@SuppressWarnings("FutureReturnValueIgnored") // nothing can be done about a close that fails
final class Wire extends ChannelInboundHandlerAdapter {
    private static final System.Logger LOG = System.getLogger(WireServer.class.getName());
    private static final long LAST_WRITE_MILLIS = 10_000;

    /** Replies that may pile up for a peer that does not read, before its requests are left unread too. */
    private static final int UNREAD_REPLY_BYTES = 1 << 20;

    /** Nothing signals that postponed input can go on, so it is tried this often. */
    private static final long RETRY_MILLIS = 1;

    final UnfinishedInput.Share unfinished = new UnfinishedInput.Share();
    final UnsentOutput.Share unsent = new UnsentOutput.Share();

    private final Channel channel;
    private final Connection connection;
    private final Sockets sockets;
    private final LingeringClose closer;
    private final Input input = new Input();
    private final Output output;
    private final SocketAddress remoteAddress;
    private final @Nullable ServerTls tls;

    private @Nullable Future<?> pendingLogin;
    private @Nullable Client client;
    private @Nullable Heartbeats heartbeats;
    private @Nullable Future<?> deadline;

    /** Whether the socket has been full since an earlier turn, so that no delivery is among what is written now. */
    private boolean stalled;

    private long bytesWhileStalled;
    private boolean postponed;
    private boolean retrying;
    private boolean awaitingFlush;
    private boolean throttled;
    private boolean blocked;
    private boolean closing;
    private boolean heard;
    private boolean spoke;

    Wire(Channel channel, Connection connection, Sockets sockets, LingeringClose closer, @Nullable ServerTls tls) {
        this.channel = channel;
        this.connection = connection;
        this.sockets = sockets;
        this.closer = closer;
        this.tls = tls;
        output = new Output(channel);
        remoteAddress = channel.remoteAddress();
        connection.attach(this);
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        sockets.add(this);
        abortAfter(sockets.handshakeMillis(), "it did not log in in time");
        channel.closeFuture().addListener(closed -> channel.eventLoop().execute(this::onClosed));
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        heard = true;
        broker().applyUserChanges(); // so that what is sent after a change has returned meets the change
        if (closing || !(message instanceof ByteBuf bytes)) {
            ReferenceCountUtil.release(message);
            return;
        }
        input.add(channel.alloc(), bytes);
        if (!postponed && !isLoggingIn()) {
            decode();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (channel.isWritable()) {
            stalled = false;
            bytesWhileStalled = 0;
            updateReading();
            retrySoon();
            unsent.setBehind(false); // it does read, so the patience with it starts again
            countUnsent();
        }
        updateDelivering();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!(cause instanceof IOException || cause instanceof DecoderException)) {
            LOG.log(ERROR, "closing the connection from " + remoteAddress + " after an internal error", cause);
        } else if (cause.getCause() instanceof SSLException failure && !closing) {
            // Netty's words for this one spell out all that was sent, password and all.
            String reason = failure instanceof NotSslRecordException ? "it does not speak TLS" : failure.getMessage();
            LOG.log(INFO, "TLS with {0} failed: {1}", remoteAddress, PeerText.forLog(String.valueOf(reason)));
        }
        abort(cause.getClass().getName());
    }

    ByteBuf out(int bytes) {
        ByteBuf current = output.withRoom(bytes);
        return current != null ? current : nextBuffer(bytes);
    }

    /** Sends what has been written. Returns false if it must wait for the journal. */
    boolean flush() {
        awaitingFlush = !send();
        stalled = !channel.isWritable();
        countUnsent();
        return !awaitingFlush;
    }

    void countUnsent() {
        if (unsent.setBehind(output.isWaiting()) && sockets.unsent.isOverLimit()) {
            updateDelivering();
        }
        sockets.unsent.update(unsent, output.heldBytes());
    }

    void updateDelivering() {
        if (client != null) {
            client.allowDeliveriesUpTo(closing || !channel.isWritable() ? -1 : sockets.unsent.largestDelivery(unsent));
        }
    }

    boolean isShortOfRoom() {
        return isBackedUp() || sockets.unsent.isOverLimit();
    }

    boolean isThrottled() {
        return throttled;
    }

    /** Closes the socket now, for the memory that it holds. */
    void shed(String reason) {
        LOG.log(WARNING, "dropping the connection from {0}: {1}", remoteAddress, reason);
        abort(reason);
        sockets.release(this);
    }

    private boolean isBackedUp() {
        return channel.bytesBeforeWritable() > UNREAD_REPLY_BYTES;
    }

    void postponeInput() {
        postponed = true;
        updateReading();
        retrySoon();
    }

    ByteBufAllocator allocator() {
        return channel.alloc();
    }

    Broker broker() {
        return sockets.broker();
    }

    void logIn(Login login, Consumer<User> admitted, Consumer<BrokerException> refused) {
        CompletableFuture<User> outcome = new CompletableFuture<>();
        sockets.gate.logIn(Relays.isMarked(channel) ? login.asRelayed() : login, remoteAddress, outcome);
        if (!outcome.isDone()) {
            pendingLogin = outcome;
            updateReading();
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
                retry();
            }
        });
    }

    boolean isLoggingIn() {
        return pendingLogin != null;
    }

    @Nullable
    String certificateLogin() {
        return tls == null ? null : tls.certificateLogin(channel.pipeline().get(SslHandler.class));
    }

    Client open(User user, String virtualHost) {
        if (client != null) {
            throw new IllegalStateException("this connection is already open");
        }
        client = broker().connect(broker().current(user), virtualHost, () -> abort("the broker dropped it"));
        client.onEviction(this::evict);
        sockets.strangers.remove(this);
        cancelDeadline();
        if (sockets.unsent.isOverLimit()) {
            updateDelivering();
        }
        return client;
    }

    void identify(String protocol, Map<String, ?> properties) {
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

    /** Tells whether the peer has given a sign of life since the last call. One that is not read from cannot. */
    boolean takeHeard() {
        boolean result = heard || throttled || retrying;
        heard = false;
        return result;
    }

    boolean takeSpoke() {
        boolean result = spoke;
        spoke = false;
        return result;
    }

    void beat() {
        if (!closing && channel.isWritable()) {
            connection.writeHeartbeat();
        }
    }

    /** Tells a throttled publisher what is short, or that nothing is any more. */
    void report(@Nullable String shortage) {
        if (blocked != (shortage != null) && !closing) {
            blocked = shortage != null;
            if (client != null) {
                client.setBlocked(blocked);
            }
            try {
                if (shortage != null) {
                    connection.onBlocked(shortage);
                } else {
                    connection.onUnblocked();
                }
            } catch (RuntimeException | OutOfMemoryError e) {
                channel.pipeline().fireExceptionCaught(e); // the loop calls this itself, and would end
            }
        }
    }

    void resume() {
        throttled = false;
        updateReading();
    }

    void stopReading() {
        throttled = true;
        updateReading();
    }

    void evict(String reason) {
        if (!closing) {
            connection.onEvicted(reason);
            close();
        }
    }

    void close() {
        if (!closing) {
            closeWithin(LAST_WRITE_MILLIS);
            output.handOver();
            closing = true;
            updateReading();
            requestFlush();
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

    boolean hasClient() {
        return client != null;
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

    private void decode() {
        input.decodeWith(connection);
        sockets.unfinished.update(unfinished, input.bytes() + connection.unfinishedBytes());
        if (client != null && client.takePublished() && !throttled && !sockets.admitsPublishers()) {
            throttled = true;
            sockets.throttle(this);
            updateReading();
        }
    }

    /** A socket that is backed up needs no timer: its writability will change. */
    private void retrySoon() {
        if (postponed && !retrying && !isBackedUp()) {
            retrying = true;
            channel.eventLoop().schedule(this::retry, RETRY_MILLIS, MILLISECONDS);
        }
    }

    private void retry() {
        retrying = false;
        postponed = false;
        try {
            if (!closing) {
                decode();
                updateReading();
            }
        } catch (RuntimeException | Error e) {
            channel.pipeline().fireExceptionCaught(e);
        }
    }

    private ByteBuf nextBuffer(int bytes) {
        if (closing) {
            output.discard();
        } else if (awaitingFlush) {
            send();
        }
        requestFlush();
        ByteBuf fresh = output.start(bytes, sockets.unsent.isOverLimit());
        countUnsent();
        return fresh;
    }

    private void requestFlush() {
        if (!awaitingFlush) {
            awaitingFlush = true;
            sockets.flushLater(this);
        }
    }

    private boolean send() {
        if (closing) {
            output.discard();
        } else {

            int length = output.handOver();
            if (stalled) {
                bytesWhileStalled += length;
                updateReading();
            }
        }
        if (client != null && client.awaitsSync() && channel.isActive()) {
            return false;
        }
        spoke = true;
        if (closing) {
            channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
        } else {
            channel.flush();
        }
        return true;
    }

    private void updateReading() {
        channel.config()
                .setAutoRead(closing
                        || (!throttled && !postponed && !isLoggingIn() && bytesWhileStalled < UNREAD_REPLY_BYTES));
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

    private void onClosed() {
        closing = true;
        sockets.remove(this);
        if (pendingLogin != null) {
            pendingLogin.cancel(false);
        }
        cancelDeadline();
        if (heartbeats != null) {
            heartbeats.stop();
        }
        input.discard();
        output.discard();
        try {
            if (client != null) {
                client.close();
            }
        } finally {
            connection.onClosed();
        }
    }
}
