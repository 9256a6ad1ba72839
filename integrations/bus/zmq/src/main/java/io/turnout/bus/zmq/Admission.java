package io.turnout.bus.zmq;

import io.netty.channel.socket.SocketChannel;
import io.netty.util.NetUtil;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Threads;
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
final class Admission {
    private static final Logger LOG = System.getLogger(Admission.class.getName());
    private static final Set<String> SOCKET_TYPES = Set.of("DEALER", "ROUTER", "REQ");
    private static final byte[] METADATA = Zmtp.metadata("ROUTER", Vip.ROUTER);
    /** ZeroMQ's libraries take this status to mean that their key is refused, and never connect again. */
    private static final byte[] UNKNOWN_KEY = Zmtp.command("ERROR", Zmtp.command("400", Frames.EMPTY));

    private final SocketChannel channel;
    private final InetSocketAddress address;
    private final Switchboard switchboard;
    private final Lobby lobby;
    private final @Nullable Gate gate;
    private final Wire wire;
    private @Nullable Peer peer;

    /** Without a gate, it lets in all who ask, under any identity. */
    Admission(SocketChannel channel, Switchboard switchboard, Lobby lobby, @Nullable Gate gate) {
        this.channel = channel;
        this.switchboard = switchboard;
        this.lobby = lobby;
        this.gate = gate;
        address = channel.remoteAddress();
        wire = new Wire(channel, gate != null, greeting -> onGreeting(), this::onEnd);
    }

    void start() {
        lobby.enter(wire);
        wire.greet(true);
    }

    private void onGreeting() {
        Gate guard = gate;
        if (guard == null) {
            wire.writeCommand(Zmtp.command("READY", METADATA));
            wire.expect(ready -> admit(Framing.PLAIN, identityIn(Zmtp.expect("READY", ready)), true));
        } else {
            wire.expect(hello -> onHello(guard, hello));
        }
    }

    private void onHello(Gate guard, byte[] hello) throws ProtocolException {
        CurveServer handshake = new CurveServer(KeyPair.decode(guard.keys.secretKey()));
        wire.writeCommand(handshake.welcome(hello));
        wire.expect(initiate -> onInitiate(guard, handshake, initiate));
    }

    private void onInitiate(Gate guard, CurveServer handshake, byte[] initiate) throws ProtocolException {
        String identity = identityIn(handshake.authenticate(initiate));
        String key = handshake.clientKey();
        String host = NetUtil.toAddressString(address.getAddress());
        wire.expect(early -> {
            throw new ProtocolException("it did not wait for the READY");
        });
        // The gate reads a file, for which the router's thread must not wait.
        var unused = CompletableFuture.supplyAsync(() -> guard.identitiesOf(key, host), Threads.POOL)
                .whenCompleteAsync(
                        (identities, failure) -> {
                            if (failure != null) { // no ERROR, so that agents try again until the file is mended
                                wire.end(new ProtocolException(Failures.describe(failure)));
                            } else if (identities.isEmpty()) {
                                wire.writeCommand(UNKNOWN_KEY);
                                wire.end(new ProtocolException(guard.file + " does not allow the key " + key));
                            } else {
                                wire.writeCommand(handshake.ready(METADATA));
                                admit(
                                        handshake.framing(),
                                        identity,
                                        identities.get().test(identity));
                            }
                        },
                        channel.eventLoop());
    }

    private void admit(Framing framing, String identity, boolean permitted) {
        lobby.leave(wire);
        Peer admitted = new Peer(identity, permitted, wire, channel.eventLoop());
        peer = admitted;
        wire.open(
                framing,
                Frames.MAX_MESSAGE_BYTES,
                message -> switchboard.route(admitted, message),
                admitted.outbox::catchUp);
    }

    private void onEnd(Throwable cause) {
        lobby.leave(wire);
        if (peer != null) {
            switchboard.drop(peer);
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
