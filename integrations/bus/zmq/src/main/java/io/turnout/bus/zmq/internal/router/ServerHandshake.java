package io.turnout.bus.zmq.internal.router;

import io.netty.channel.socket.SocketChannel;
import io.netty.util.NetUtil;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Threads;
import io.turnout.bus.zmq.internal.curve.CurveServer;
import io.turnout.bus.zmq.internal.curve.KeyPair;
import io.turnout.bus.zmq.internal.zmtp.Frames;
import io.turnout.bus.zmq.internal.zmtp.Framing;
import io.turnout.bus.zmq.internal.zmtp.Zmtp;
import io.turnout.bus.zmq.internal.zmtp.ZmtpConnection;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One connection's handshake with the router, in plain or with CURVE. The router's thread alone uses it. */
final class ServerHandshake {
    private static final Logger LOG = System.getLogger(ServerHandshake.class.getName());
    private static final Set<String> SOCKET_TYPES = Set.of("DEALER", "ROUTER", "REQ");
    private static final byte[] METADATA = Zmtp.metadata("ROUTER", Vip.ROUTER);
    /** ZeroMQ's libraries take this status to mean that their key is refused, and never connect again. */
    private static final byte[] UNKNOWN_KEY = Zmtp.command("ERROR", Zmtp.command("400", Frames.EMPTY));

    private final SocketChannel channel;
    private final InetSocketAddress address;
    private final MessageRouter messageRouter;
    private final PendingHandshakes pending;
    private final @Nullable Authenticator authenticator;
    private final ZmtpConnection connection;
    private @Nullable Peer peer;

    /** Without an authenticator, it admits every client under any identity. */
    ServerHandshake(
            SocketChannel channel,
            MessageRouter messageRouter,
            PendingHandshakes pending,
            @Nullable Authenticator authenticator) {
        this.channel = channel;
        this.messageRouter = messageRouter;
        this.pending = pending;
        this.authenticator = authenticator;
        address = channel.remoteAddress();
        connection = new ZmtpConnection(channel, authenticator != null, greeting -> onGreeting(), this::onEnd);
    }

    void start() {
        pending.enter(connection);
        connection.greet(true);
    }

    private void onGreeting() {
        Authenticator guard = authenticator;
        if (guard == null) {
            connection.writeCommand(Zmtp.command("READY", METADATA));
            connection.expect(ready -> admit(Framing.PLAIN, identityIn(Zmtp.expect("READY", ready)), true));
        } else {
            connection.expect(hello -> onHello(guard, hello));
        }
    }

    private void onHello(Authenticator guard, byte[] hello) throws ProtocolException {
        CurveServer handshake = new CurveServer(KeyPair.decode(guard.keys.secretKey()));
        connection.writeCommand(handshake.welcome(hello));
        connection.expect(initiate -> onInitiate(guard, handshake, initiate));
    }

    private void onInitiate(Authenticator guard, CurveServer handshake, byte[] initiate) throws ProtocolException {
        String identity = identityIn(handshake.authenticate(initiate));
        String key = handshake.clientKey();
        String host = NetUtil.toAddressString(address.getAddress());
        connection.expect(early -> {
            throw new ProtocolException("it did not wait for the READY");
        });
        // The authenticator reads a file, for which the router's thread must not wait.
        var unused = CompletableFuture.supplyAsync(() -> guard.identitiesOf(key, host), Threads.POOL)
                .whenCompleteAsync(
                        (identities, failure) -> {
                            if (failure != null) { // no ERROR, so that agents try again until the file is mended
                                connection.end(new ProtocolException(Failures.describe(failure)));
                            } else if (identities.isEmpty()) {
                                connection.writeCommand(UNKNOWN_KEY);
                                connection.end(new ProtocolException(guard.file + " does not allow the key " + key));
                            } else {
                                connection.writeCommand(handshake.ready(METADATA));
                                admit(
                                        handshake.framing(),
                                        identity,
                                        identities.get().test(identity));
                            }
                        },
                        channel.eventLoop());
    }

    private void admit(Framing framing, String identity, boolean permitted) {
        pending.leave(connection);
        Peer admitted = new Peer(identity, permitted, connection, channel.eventLoop());
        peer = admitted;
        connection.open(
                framing,
                Frames.MAX_MESSAGE_BYTES,
                message -> messageRouter.route(admitted, message),
                admitted.sendQueue::catchUp);
    }

    private void onEnd(Throwable cause) {
        pending.leave(connection);
        if (peer != null) {
            messageRouter.drop(peer);
        }
        if (cause instanceof ProtocolException) {
            LOG.log(Level.WARNING, "refused " + address + ": " + cause.getMessage());
        } else {
            LOG.log(cause instanceof IOException ? Level.DEBUG : Level.ERROR, "lost " + address, cause);
        }
    }

    private static String identityIn(byte[] metadata) throws ProtocolException {
        Map<String, String> properties = Zmtp.properties(metadata);
        String identity = properties.getOrDefault(Zmtp.IDENTITY, "");
        if (!SOCKET_TYPES.contains(properties.getOrDefault(Zmtp.SOCKET_TYPE, ""))) {
            throw new ProtocolException("its socket is not of a type that may connect to a ROUTER");
        }
        // VOLTTRON's agents read each frame as JSON if they can, and would take "alice", with its quotes, for alice.
        if (!identity.isEmpty() && !Vip.isIdentity(identity)) {
            throw new ProtocolException(Vip.IDENTITY_RULE);
        }
        return identity.isEmpty() ? UUID.randomUUID().toString() : identity;
    }
}
