package io.turnout.transport.common.connection;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.turnout.broker.User;
import io.turnout.broker.spi.Broker;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Client;
import io.turnout.broker.spi.Login;
import java.net.SocketAddress;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One protocol's state machine for one socket. A subclass turns frames into calls on the broker and back; buffering,
 * flushing, back-pressure, timers and clean-up are done for it. The event loop makes every call. The protected final
 * methods work from the first {@link #decode} on, not in a constructor.
 */
public abstract class Connection {
    /** The largest frame to take from a peer that has not logged in. */
    protected static final int LOGIN_FRAME_BYTES = 8 * 1024;

    private @Nullable ConnectionHandler handler;
    private @Nullable Outbound outbound;

    /**
     * Handles every whole frame in the buffer, and moves its reader index past them. What is left comes again with more
     * bytes behind it, perhaps in another buffer and at another index. The subclass must refuse a frame over its limit,
     * and should stop once {@link #isClosing}. If this throws, the error is logged and the socket closed.
     */
    protected abstract void decode(ByteBuf in);

    /** Writes one heartbeat to {@link #out}. */
    protected abstract void writeHeartbeat();

    /** Returns the heap that the peer's frames have made this connection keep, beyond the few KiB that every one does. */
    protected long heapBytes() {
        return 0;
    }

    /** Returns the memory off the heap in which {@link #decode} has gathered half-received messages. */
    protected long unfinishedBytes() {
        return 0;
    }

    /** The server is ending this connection. Write a last frame, if the protocol has one; the socket is then closed. */
    protected void onEvicted(String reason) {}

    /** The peer has closed its output, and all of it has been decoded. Send the replies that are owed, and close. */
    protected void onInputEnded() {
        close();
    }

    /** This client published while memory or disk was short, and is not read from until {@link #onUnblocked}. */
    protected void onBlocked(String reason) {}

    protected void onUnblocked() {}

    /** The socket has closed, for whatever reason, and so has the {@link Client}. Release what the subclass holds. */
    protected void onClosed() {}

    /**
     * Returns the buffer to append output to, which has room for at least this many bytes. Ask again for each frame or
     * message. All of one turn's output is sent together at its end. After {@link #close} it is discarded.
     */
    protected final ByteBuf out(int bytes) {
        return outbound().out(bytes);
    }

    /** Tells whether so much output is unread that a request with a large reply must wait. */
    protected final boolean isBackedUp() {
        return outbound().isShortOfRoom();
    }

    /** Tells whether {@link #decode} must give way before its next command. It is called again with what it leaves, in its turn. */
    protected final boolean mustWait() {
        return handler().inbound.mustWait();
    }

    /** Stops reading, and has {@link #decode} called again with what it leaves: soon, but not while backed up. */
    protected final void postponeInput() {
        handler().inbound.postpone();
    }

    /** Returns the source of buffers, which only the event loop may use and release. */
    protected final ByteBufAllocator allocator() {
        return handler().allocator();
    }

    protected final Broker broker() {
        return handler().broker();
    }

    /**
     * Checks a login, and where it comes from. The answer comes at once, or after failures from the same address a while
     * later; until then {@link #isLoggingIn}. A {@link BrokerException} from {@code admitted} goes to {@code refused} too.
     */
    protected final void logIn(Login login, Consumer<User> admitted, Consumer<BrokerException> refused) {
        handler().logIn(login, admitted, refused);
    }

    /** Tells whether a login awaits its answer. Meanwhile {@link #decode} must leave its input, which comes again. */
    protected final boolean isLoggingIn() {
        return handler().isLoggingIn();
    }

    /** Returns the user whom the peer's verified certificate names, if it has one and this listener takes it as a login. */
    protected final @Nullable String certificateLogin() {
        return handler().certificateLogin();
    }

    /**
     * Enters a virtual host, which ends the handshake and its time limit. The client is closed with the socket.
     *
     * @throws BrokerException if the user may not enter
     */
    protected final Client open(User user, String virtualHost) {
        return handler().open(user, virtualHost);
    }

    /** Has a connection that is open listed, with its protocol's name and version and what its client says of itself. */
    protected final void identify(String protocol, Map<String, ?> properties) {
        handler().identify(protocol, properties);
    }

    /**
     * Starts heartbeats. Either time may be 0, for never.
     *
     * @param sendMillis the longest that this side stays silent
     * @param timeoutMillis the silence from the peer after which the socket is closed
     */
    protected final void startHeartbeats(long sendMillis, long timeoutMillis) {
        handler().startHeartbeats(sendMillis, timeoutMillis);
    }

    /** Closes the client now, ignores further input, and closes the socket once what was written has been sent. */
    protected final void close() {
        handler().close();
    }

    /** Closes the client now and the socket after this time, but goes on decoding, to await the peer's goodbye. */
    protected final void closeWithin(long millis) {
        handler().closeWithin(millis);
    }

    /** Tells whether {@link #close} has been called or the socket has closed. */
    protected final boolean isClosing() {
        return handler().isClosing();
    }

    protected final SocketAddress remoteAddress() {
        return handler().remoteAddress();
    }

    final void attach(ConnectionHandler socket) {
        handler = socket;
        outbound = socket.outbound;
    }

    private Outbound outbound() {
        return Objects.requireNonNull(outbound, "the connection has no socket yet");
    }

    private ConnectionHandler handler() {
        return Objects.requireNonNull(handler, "the connection has no socket yet");
    }
}
