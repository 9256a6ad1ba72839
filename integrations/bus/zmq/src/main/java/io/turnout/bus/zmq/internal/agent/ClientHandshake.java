package io.turnout.bus.zmq.internal.agent;

import io.turnout.bus.vip.AgentSettings;
import io.turnout.bus.zmq.internal.curve.CurveClient;
import io.turnout.bus.zmq.internal.curve.KeyPair;
import io.turnout.bus.zmq.internal.zmtp.Framing;
import io.turnout.bus.zmq.internal.zmtp.Zmtp;
import io.turnout.bus.zmq.internal.zmtp.ZmtpConnection;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An agent's handshake with its router, in plain or with the keys in its address. The connection's thread runs it. */
final class ClientHandshake {
    private static final List<String> KEYS = List.of("serverkey", "publickey", "secretkey");

    private final byte[] metadata;
    private final Map<String, String> keys;

    ClientHandshake(AgentSettings agent) throws IOException {
        metadata = Zmtp.metadata("DEALER", agent.identity());
        keys = keysIn(agent.bus().address().getQuery());
        if (keys.size() < KEYS.size() && (agent.authenticates() || !keys.isEmpty())) {
            throw new IOException("the address needs the parameters " + KEYS + ", unless allow-auth is False");
        }
    }

    boolean usesCurve() {
        return !keys.isEmpty();
    }

    /** Starts the handshake once the greetings have been exchanged. */
    void start(ZmtpConnection connection, Consumer<Framing> onReady) throws ProtocolException {
        if (!usesCurve()) {
            connection.writeCommand(Zmtp.command("READY", metadata));
            connection.expect(ready -> {
                requireRouter(Zmtp.expect("READY", ready));
                onReady.accept(Framing.PLAIN);
            });
            return;
        }
        CurveClient handshake = new CurveClient(key("serverkey"), new KeyPair(key("publickey"), key("secretkey")));
        connection.writeCommand(handshake.hello());
        connection.expect(welcome -> {
            connection.writeCommand(handshake.initiate(welcome, metadata));
            connection.expect(ready -> {
                if (Zmtp.is("ERROR", ready)) {
                    throw new ProtocolException("it refused this agent's key");
                }
                requireRouter(handshake.ready(ready));
                onReady.accept(handshake.framing());
            });
        });
    }

    private String key(String name) {
        return Objects.requireNonNull(keys.get(name));
    }

    private static void requireRouter(byte[] metadata) throws ProtocolException {
        if (!"ROUTER".equals(Zmtp.properties(metadata).get(Zmtp.SOCKET_TYPE))) {
            throw new ProtocolException("it is not a ROUTER socket");
        }
    }

    private static Map<String, String> keysIn(@Nullable String query) throws IOException {
        Map<String, String> keys = new HashMap<>();
        for (String parameter : query == null ? new String[0] : query.split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            if (pair.length < 2 || !KEYS.contains(pair[0]) || !KeyPair.isKey(pair[1])) {
                throw new IOException("the address's parameters must be " + KEYS + ", of 43 characters each");
            }
            keys.put(pair[0], pair[1]);
        }
        return keys;
    }
}
