package io.turnout.bus.zmq;

import io.turnout.bus.spi.Threads;
import io.turnout.bus.vip.AgentSettings;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;
import org.zeromq.ZMQException;

/** An agent's socket, and the one thread that may touch it. Any thread may hand it messages to send. */
final class Dealer {
    private static final int BURST = 256;

    /** After this many messages on end, more are likely, and a nap gathers them more cheaply than a wake-up for each. */
    private static final int STREAM = 8;

    private static final long GATHER_NS = 200_000;
    private static final int LINGER_MS = 1_000;
    private static final List<String> KEYS = List.of("serverkey", "publickey", "secretkey");

    /** What the dealer's thread does with what arrives. None of it may wait. */
    interface Listener {
        void onFrames(byte[][] frames);

        /** Works off what could not be passed on at once, and tells whether some is left. */
        boolean catchUp();
    }

    @SuppressWarnings("ArrayRecordComponent") // never compared, and a copy would cost every message
    private record Outgoing(byte[][] frames, Runnable onSent) {}

    private final Queue<Outgoing> outgoing = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean asleep = new AtomicBoolean();
    private final CompletableFuture<Throwable> ended = new CompletableFuture<>();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final Selector selector;
    private final ZMQ.Context context;
    private final ZMQ.Socket socket;
    private final String endpoint;

    Dealer(AgentSettings agent) throws IOException {
        Map<String, byte[]> keys = keysIn(agent);
        endpoint = ZmqBus.endpoint(agent.bus());
        selector = Selector.open();
        context = ZMQ.context(1);
        socket = context.socket(SocketType.DEALER);
        socket.setIdentity(Frames.bytes(agent.identity()));
        socket.setIPv6(agent.bus().host().startsWith("["));
        socket.setLinger(0);
        socket.setTCPKeepAlive(1);
        socket.setRcvHWM(FrameSocket.NO_LIMIT);
        if (!keys.isEmpty()) {
            socket.setCurveServerKey(keys.get("serverkey"));
            socket.setCurvePublicKey(keys.get("publickey"));
            socket.setCurveSecretKey(keys.get("secretkey"));
        }
        endOn(Map.of(
                zmq.ZMQ.ZMQ_EVENT_CONNECT_RETRIED, "no router accepts the connection",
                zmq.ZMQ.ZMQ_EVENT_HANDSHAKE_FAILED_AUTH, "the router refused this agent's key",
                zmq.ZMQ.ZMQ_EVENT_DISCONNECTED, "the router closed the connection"));
    }

    void start(Listener listener) {
        Threads.POOL.execute(() -> serve(listener));
    }

    /** Completes with the cause when the socket is lost or closed. */
    CompletableFuture<Throwable> ended() {
        return ended;
    }

    void send(byte[][] frames, Runnable onSent) {
        outgoing.add(new Outgoing(frames, onSent));
        if (asleep.get() && asleep.compareAndSet(true, false)) {
            selector.wakeup();
        }
    }

    /** Closes after one last message. */
    void closeWith(byte[][] frames) {
        send(frames, () -> {
            socket.setLinger(LINGER_MS);
            end(new IOException("the connection is closed"));
        });
        stopped.join();
    }

    void close() {
        end(new IOException("the connection is closed"));
        stopped.join();
    }

    private void end(Throwable cause) {
        if (ended.complete(cause)) {
            selector.wakeup();
        }
    }

    private void endOn(Map<Integer, String> causes) {
        int mask = causes.keySet().stream().reduce(0, (one, other) -> one | other);
        socket.base().setEventHook(event -> end(new IOException(causes.get(event.event))), mask);
    }

    private void serve(Listener listener) {
        try (selector;
                context;
                socket) {
            socket.connect(endpoint);
            socket.getFD().register(selector, SelectionKey.OP_READ);
            FrameSocket frames = new FrameSocket(socket);
            long streak = 0;
            while (!ended.isDone()) {
                boolean behind = listener.catchUp();
                int moved = sendSome(frames) + receiveSome(frames, listener);
                streak += moved;
                if (moved == 0) {
                    if (streak >= STREAM) {
                        LockSupport.parkNanos(GATHER_NS);
                    } else {
                        sleep(behind);
                    }
                    streak = 0;
                }
            }
        } catch (ZMQException e) {
            end(new IOException(
                    e.getCause() == null
                            ? zmq.ZError.toString(e.getErrorCode())
                            : e.getCause().toString(),
                    e));
        } catch (IOException | RuntimeException e) {
            end(e);
        } finally {
            stopped.complete(null);
        }
    }

    private int sendSome(FrameSocket frames) {
        int count = 0;
        for (Outgoing next; count < BURST && !ended.isDone() && (next = outgoing.peek()) != null; count++) {
            if (frames.send(next.frames()) != FrameSocket.Outcome.SENT) {
                break;
            }
            outgoing.remove().onSent().run();
        }
        return count;
    }

    private static int receiveSome(FrameSocket frames, Listener listener) {
        int count = 0;
        for (byte[][] next; count < BURST && (next = frames.receive(false)) != null; count++) {
            listener.onFrames(next);
        }
        return count;
    }

    private void sleep(boolean briefly) throws IOException {
        asleep.set(true);
        int events = socket.getEvents(); // this also clears the signal that the selector watches
        boolean canRead = (events & ZMQ.Poller.POLLIN) != 0;
        boolean canWrite = !outgoing.isEmpty() && (events & ZMQ.Poller.POLLOUT) != 0;
        if (!canRead && !canWrite) {
            selector.select(key -> {}, briefly ? 1 : 0);
        }
        asleep.set(false);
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
