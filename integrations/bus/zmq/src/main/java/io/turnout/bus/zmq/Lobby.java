package io.turnout.bus.zmq;

import java.net.ProtocolException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Bounds the handshakes under way, in number and in time. The router's thread alone uses it. */
final class Lobby {
    static final int CAPACITY = 1_024;

    private static final int PATIENCE_SECONDS = 30;

    private final Map<Wire, Future<?>> deadlines = new LinkedHashMap<>();
    private final ScheduledExecutorService loop;

    Lobby(ScheduledExecutorService loop) {
        this.loop = loop;
    }

    /** If it is full, the oldest goes and not the newest, so that silent connections cannot keep agents out. */
    void enter(Wire wire) {
        if (deadlines.size() == CAPACITY) {
            expel(deadlines.keySet().iterator().next(), "it is the oldest of " + CAPACITY + " handshakes");
        }
        Runnable late = () -> expel(wire, "its handshake took over " + PATIENCE_SECONDS + " seconds");
        deadlines.put(wire, loop.schedule(late, PATIENCE_SECONDS, TimeUnit.SECONDS));
    }

    void leave(Wire wire) {
        Future<?> deadline = deadlines.remove(wire);
        if (deadline != null) {
            deadline.cancel(false);
        }
    }

    private void expel(Wire wire, String reason) {
        leave(wire);
        wire.end(new ProtocolException(reason));
    }
}
