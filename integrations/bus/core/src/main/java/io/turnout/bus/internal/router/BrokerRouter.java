package io.turnout.bus.internal.router;

import io.turnout.bus.BusException;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Threads;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Router;
import io.turnout.bus.vip.VipConnection;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * The router of a bus whose broker does the routing. It keeps the peer list, answers questions, and tells senders of
 * peers that cannot be reached. Its monitor guards its state.
 */
public final class BrokerRouter implements Router {
    /** How long an unknown recipient has to answer a ping: it may have joined before this router started. */
    private static final long PROBE_MS = 1_000;

    private static final long SILENCE_LIMIT_NS = 3 * Vip.HEARTBEAT.toNanos();

    private final VipConnection connection;
    private final boolean returnsUnroutable;
    private final RouterSubsystems subsystems;
    private final Map<String, Long> lastHeard = new HashMap<>();
    private final Future<?> rollCall;
    private boolean closed;

    private BrokerRouter(VipConnection connection, PlatformConfig config, boolean returnsUnroutable) {
        this.connection = connection;
        this.returnsUnroutable = returnsUnroutable;
        subsystems = new RouterSubsystems(config, List.of(connection.settings().toString()), true, this::send);
        rollCall = Threads.every(Vip.HEARTBEAT, this::checkPeers);
    }

    /** Starts a router. If the broker does not return unroutable messages, the router is shown every message
     * between agents in their place. */
    public static Router start(VipConnection connection, PlatformConfig config, boolean returnsUnroutable) {
        BrokerRouter router = new BrokerRouter(connection, config, returnsUnroutable);
        try {
            connection.subscribe(VipSource.INBOX, router::onMessage);
            connection.subscribe(new VipSource(VipSource.Kind.STRAYS, ""), router::onUnroutable);
        } catch (RuntimeException e) {
            router.close();
            throw e;
        }
        return router;
    }

    @Override
    public List<String> addresses() {
        return List.of(connection.settings().toString());
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        rollCall.cancel(false);
        connection.close();
    }

    private synchronized void onMessage(VipMessage message) {
        if (message.peer().isEmpty()) {
            return;
        }
        // A late pong must not bring back an agent that has said goodbye, where nothing would show that it has gone.
        if (returnsUnroutable
                || subsystems.knows(message.peer())
                || !message.id().equals("roll-call")) {
            subsystems.add(message.peer());
            lastHeard.put(message.peer(), System.nanoTime());
        }
        subsystems.answer(message);
    }

    private synchronized void onUnroutable(VipMessage error) {
        String recipient = error.text(2);
        if (returnsUnroutable) {
            subsystems.drop(recipient);
            report(error);
        } else if (!error.peer().isEmpty() && !subsystems.knows(recipient)) {
            send(VipMessage.of(recipient, "probe", Vip.PING, "ping"));
            CompletableFuture.delayedExecutor(PROBE_MS, TimeUnit.MILLISECONDS, Threads.POOL)
                    .execute(() -> reportIfUnknown(recipient, error));
        }
    }

    private synchronized void reportIfUnknown(String recipient, VipMessage error) {
        if (!subsystems.knows(recipient)) {
            report(error);
        }
    }

    private void report(VipMessage error) {
        if (!error.peer().isEmpty() && !error.text(3).equals(Vip.ERROR)) {
            send(error);
        }
    }

    /** Finds the agents that went without a goodbye: a ping to one comes back unroutable, or goes unanswered. */
    private synchronized void checkPeers() {
        lastHeard.keySet().removeIf(peer -> !subsystems.knows(peer));
        if (!connection.isConnected()) {
            lastHeard.replaceAll((peer, time) -> System.nanoTime());
            return;
        }
        lastHeard.forEach((peer, time) -> {
            long silence = System.nanoTime() - time;
            if (silence > SILENCE_LIMIT_NS && !returnsUnroutable) {
                subsystems.drop(peer);
            } else if (silence > Vip.HEARTBEAT.toNanos()) {
                send(VipMessage.of(peer, "roll-call", Vip.PING, "ping"));
            }
        });
    }

    private void send(VipMessage message) {
        try {
            if (!closed) {
                connection.send(message);
            }
        } catch (BusException | IllegalArgumentException e) {
            connection.settings().report(Failures.of("cannot send to " + message.peer(), e));
        }
    }
}
