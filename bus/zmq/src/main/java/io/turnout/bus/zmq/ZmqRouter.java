package io.turnout.bus.zmq;

import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Json;
import io.turnout.bus.spi.Threads;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Router;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;
import org.zeromq.ZMQException;

/** The ZeroMQ router: its socket, and the one thread that serves it. */
final class ZmqRouter implements Router {
    private static final Logger LOG = System.getLogger(ZmqRouter.class.getName());
    private static final int IDLE_MS = 100;
    private static final int BURST = 256;
    private static final int KEEP_ALIVE_SECONDS = 10;
    private static final int KEEP_ALIVE_PROBES = 3;

    private final ZMQ.Context context;
    private final ZMQ.Socket socket;
    private final List<String> addresses = new ArrayList<>();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private volatile boolean running = true;

    private ZmqRouter(boolean encrypted) {
        context = ZMQ.context(1);
        socket = context.socket(SocketType.ROUTER);
        socket.setIdentity(Frames.bytes(Vip.ROUTER));
        socket.setRouterMandatory(true);
        socket.setLinger(0);
        if (encrypted) {
            socket.setRcvHWM(FrameSocket.NO_LIMIT);
        }
        // A host that loses power would otherwise keep its agents' identities taken for the system's two hours.
        socket.setTCPKeepAlive(1);
        socket.setTCPKeepAliveIdle(KEEP_ALIVE_SECONDS);
        socket.setTCPKeepAliveInterval(KEEP_ALIVE_SECONDS);
        socket.setTCPKeepAliveCount(KEEP_ALIVE_PROBES);
        socket.setMaxMsgSize(2L * Frames.MAX_FRAME_BYTES);
        socket.base().setSocketOpt(zmq.ZMQ.ZMQ_DISCONNECT_MSG, Frames.bytes("gone"));
    }

    static Router start(PlatformConfig config, List<BusSettings> addresses) {
        Gate gate = config.authenticates() ? new Gate(config.home()) : null;
        KeyPair keys = gate == null ? null : KeyPair.readOrCreate(KeyPair.routerFile(config.home()));
        ZmqRouter router = new ZmqRouter(gate != null);
        if (gate != null && keys != null) {
            gate.open(router.context);
            router.socket.setZapDomain(AuthFile.DOMAIN);
            router.socket.setCurveServer(true);
            router.socket.setCurveSecretKey(KeyPair.decode(keys.secretKey()));
        }
        addresses.forEach(router::bind);
        FrameSocket frames = new FrameSocket(router.socket);
        Outbox outbox = new Outbox(frames);
        Switchboard switchboard = new Switchboard(frames, outbox, config, router.addresses(), gate);
        if (keys != null) {
            switchboard.desk().addFact("serverkey", keys.publicKey());
        }
        Threads.named("turnout-zmq-router")
                .newThread(() -> router.serve(frames, outbox, switchboard))
                .start();
        return router;
    }

    @Override
    public List<String> addresses() {
        return List.copyOf(addresses);
    }

    @Override
    public void close() {
        running = false;
        stopped.join();
    }

    private void bind(BusSettings address) {
        try {
            socket.setIPv6(address.host().startsWith("["));
            socket.bind(ZmqBus.endpoint(address).replaceFirst(":0$", ":*"));
            addresses.add(socket.getLastEndpoint());
        } catch (ZMQException | IllegalArgumentException e) {
            end();
            String cause = e instanceof ZMQException known ? zmq.ZError.toString(known.getErrorCode()) : e.toString();
            throw new BusException("cannot listen on " + ZmqBus.endpoint(address) + ": " + cause, e);
        }
    }

    private void serve(FrameSocket frames, Outbox outbox, Switchboard switchboard) {
        try {
            while (running) {
                socket.setReceiveTimeOut(outbox.millisToRetry(IDLE_MS));
                byte[][] message = frames.receive(true);
                for (int count = 1; message != null; message = count++ < BURST ? frames.receive(false) : null) {
                    route(switchboard, message);
                }
                outbox.retry();
            }
        } finally {
            end();
        }
    }

    private static void route(Switchboard switchboard, byte[][] message) {
        try {
            switchboard.route(message);
        } catch (RuntimeException e) {
            LOG.log(Level.ERROR, "cannot route a message from " + Json.write(Frames.text(message[0])), e);
        }
    }

    private void end() {
        try (context) {
            socket.close();
        } finally {
            stopped.complete(null);
        }
    }
}
