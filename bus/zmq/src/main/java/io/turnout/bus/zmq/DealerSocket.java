package io.turnout.bus.zmq;

import io.turnout.bus.vip.AgentSettings;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;
import zmq.Msg;
import zmq.SocketBase;

/** An agent's JeroMQ socket, which takes and gives whole messages and never waits. One thread uses it. */
final class DealerSocket implements AutoCloseable {
    private static final int LINGER_MS = 1_000;
    private static final List<String> KEYS = List.of("serverkey", "publickey", "secretkey");
    private static final Map<Integer, String> LOSSES = Map.of(
            zmq.ZMQ.ZMQ_EVENT_CONNECT_RETRIED, "no router accepts the connection",
            zmq.ZMQ.ZMQ_EVENT_HANDSHAKE_FAILED_AUTH, "the router refused this agent's key",
            zmq.ZMQ.ZMQ_EVENT_DISCONNECTED, "the router closed the connection");

    private final List<byte[]> frames = new ArrayList<>();
    private final ZMQ.Context context;
    private final ZMQ.Socket socket;
    private final String endpoint;

    DealerSocket(AgentSettings agent) throws IOException {
        Map<String, byte[]> keys = keysIn(agent);
        endpoint = ZmqBus.endpoint(agent.bus());
        context = ZMQ.context(1);
        socket = context.socket(SocketType.DEALER);
        socket.setIdentity(Frames.bytes(agent.identity()));
        socket.setIPv6(agent.bus().host().startsWith("["));
        socket.setLinger(0);
        socket.setTCPKeepAlive(1);
        // No limit: JeroMQ 0.6.0 passes on a CURVE frame undecrypted when it resumes after reaching one.
        socket.setRcvHWM(0);
        if (!keys.isEmpty()) {
            socket.setCurveServerKey(keys.get("serverkey"));
            socket.setCurvePublicKey(keys.get("publickey"));
            socket.setCurveSecretKey(keys.get("secretkey"));
        }
    }

    /** Starts to connect. The selector wakes when the socket may be ready, and the library's thread tells of its loss. */
    void connect(Selector selector, Consumer<Throwable> onLost) throws IOException {
        int events = LOSSES.keySet().stream().reduce(0, (one, other) -> one | other);
        socket.base().setEventHook(event -> onLost.accept(new IOException(LOSSES.get(event.event))), events);
        socket.connect(endpoint);
        socket.getFD().register(selector, SelectionKey.OP_READ);
    }

    /** Tells whether there is a message to receive, or wanted room to send. It clears the selector's signal. */
    boolean isReady(boolean wantsToSend) {
        return (socket.getEvents() & (ZMQ.Poller.POLLIN | (wantsToSend ? ZMQ.Poller.POLLOUT : 0))) != 0;
    }

    /** Returns a message, or null if none has come. */
    byte @Nullable [][] receive() {
        SocketBase base = socket.base();
        frames.clear();
        for (Msg frame = base.recv(ZMQ.DONTWAIT); frame != null; frame = base.recv(0)) {
            frames.add(frame.data());
            if (!frame.hasMore()) {
                return frames.toArray(new byte[0][]);
            }
        }
        return null;
    }

    /** Returns false if there is no room. */
    boolean send(byte[][] message) {
        for (int i = 0; i < message.length; i++) {
            if (!socket.base().send(new Msg(message[i]), ZMQ.DONTWAIT | (i + 1 < message.length ? ZMQ.SNDMORE : 0))) {
                return false;
            }
        }
        return true;
    }

    /** Makes {@link #close} wait a little for what is unsent. */
    void linger() {
        socket.setLinger(LINGER_MS);
    }

    @Override
    public void close() {
        try (context) {
            socket.close();
        }
    }

    private static Map<String, byte[]> keysIn(AgentSettings agent) throws IOException {
        String query = agent.bus().address().getQuery();
        if (query == null && !agent.authenticates()) {
            return Map.of();
        }
        Map<String, byte[]> keys = new HashMap<>();
        for (String parameter : query == null ? new String[0] : query.split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            if (pair.length < 2 || !KEYS.contains(pair[0]) || !KeyPair.isKey(pair[1])) {
                throw new IOException("the address's parameters must be " + KEYS + ", of 43 characters each");
            }
            keys.put(pair[0], KeyPair.decode(pair[1]));
        }
        if (keys.size() < KEYS.size()) {
            throw new IOException("the address needs the parameters " + KEYS + ", unless allow-auth is False");
        }
        return keys;
    }
}
