package io.turnout.bus.zmq;

import static org.bouncycastle.util.Arrays.concatenate;

import io.netty.channel.socket.SocketChannel;
import io.netty.util.NetUtil;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Threads;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One connection's handshake with the router, in plain or with CURVE. The router's thread alone uses it. */
final class Admission {
    private static final int PATIENCE_SECONDS = 30;
    private static final int MAX_IDENTITY_BYTES = 255;
    private static final Set<String> SOCKET_TYPES = Set.of("DEALER", "ROUTER", "REQ");
    private static final byte[] METADATA =
            concatenate(Zmtp.property("Socket-Type", "ROUTER"), Zmtp.property("Identity", Vip.ROUTER));
    /** ZeroMQ's libraries take this status to mean that their key is refused. */
    private static final byte[] UNKNOWN_KEY = Zmtp.command("ERROR", Zmtp.command("400", Frames.EMPTY));

    private interface Step {
        void take(byte[] command) throws ProtocolException;
    }

    private final SocketChannel channel;
    private final Switchboard switchboard;
    private final Wire wire;
    private final Future<?> deadline;
    private Step next;

    /** Without a gate, it lets in all who ask, under any identity. */
    Admission(SocketChannel channel, Switchboard switchboard, @Nullable Gate gate) {
        this.channel = channel;
        this.switchboard = switchboard;
        wire = new Wire(channel, gate != null);
        next = gate == null ? this::onReady : hello -> onHello(gate, hello);
        deadline = channel.eventLoop()
                .schedule(() -> wire.refuse("its handshake takes too long"), PATIENCE_SECONDS, TimeUnit.SECONDS);
    }

    void start() {
        channel.pipeline().addLast(wire);
        channel.closeFuture().addListener(closed -> deadline.cancel(false));
        wire.greet((flags, command) -> next.take(command));
    }

    private void onReady(byte[] ready) throws ProtocolException {
        int start = Zmtp.expect("READY", ready);
        String identity = identityIn(ByteBuffer.wrap(ready, start, ready.length - start));
        wire.write(Zmtp.COMMAND, Zmtp.command("READY", METADATA));
        admit(Framing.PLAIN, identity, true);
    }

    private void onHello(Gate gate, byte[] hello) throws ProtocolException {
        CurveHandshake handshake = new CurveHandshake(KeyPair.decode(gate.keys.secretKey()));
        wire.write(Zmtp.COMMAND, handshake.welcome(hello));
        next = initiate -> onInitiate(gate, handshake, initiate);
    }

    private void onInitiate(Gate gate, CurveHandshake handshake, byte[] initiate) throws ProtocolException {
        CurveHandshake.Client client = handshake.authenticate(initiate);
        String identity = identityIn(client.metadata());
        String address = NetUtil.toAddressString(channel.remoteAddress().getAddress());
        next = early -> {
            throw new ProtocolException("it did not wait for the READY");
        };
        // The gate reads a file, for which the router's thread must not wait.
        var unused = CompletableFuture.supplyAsync(() -> gate.identitiesOf(client.key(), address), Threads.POOL)
                .whenCompleteAsync(
                        (identities, failure) -> {
                            if (failure == null) {
                                wire.write(Zmtp.COMMAND, handshake.ready(METADATA));
                                admit(handshake.framing(), identity, identities.test(identity));
                            } else {
                                wire.write(Zmtp.COMMAND, UNKNOWN_KEY);
                                wire.refuse(Failures.describe(failure));
                            }
                        },
                        channel.eventLoop());
    }

    private void admit(Framing framing, String identity, boolean permitted) {
        deadline.cancel(false);
        Session session = new Session(switchboard, new Peer(identity, permitted, wire, channel.eventLoop()));
        channel.pipeline().addFirst(session);
        wire.open(framing, session);
    }

    private static String identityIn(ByteBuffer metadata) throws ProtocolException {
        Map<String, String> properties = Zmtp.properties(metadata);
        String identity = properties.getOrDefault("Identity", "");
        if (!SOCKET_TYPES.contains(properties.getOrDefault("Socket-Type", ""))
                || identity.length() > MAX_IDENTITY_BYTES) {
            throw new ProtocolException("it is not a DEALER with an identity of up to 255 bytes");
        }
        return identity.isEmpty() ? UUID.randomUUID().toString() : identity;
    }
}
