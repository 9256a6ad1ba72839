package io.turnout.bus.zmq.internal.router;

import io.turnout.bus.zmq.internal.zmtp.ZmtpConnection;
import java.net.ProtocolException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Bounds the handshakes under way, in number and in time. The router's thread alone uses it. */
public final class PendingHandshakes {
    public static final int CAPACITY = 1_024;

    private static final int PATIENCE_SECONDS = 30;

    private final Map<ZmtpConnection, Future<?>> deadlines = new LinkedHashMap<>();
    private final ScheduledExecutorService loop;

    public PendingHandshakes(ScheduledExecutorService loop) {
        this.loop = loop;
    }

    /** If it is full, the oldest goes and not the newest, so that silent connections cannot keep agents out. */
    public void enter(ZmtpConnection connection) {
        if (deadlines.size() == CAPACITY) {
            expel(deadlines.keySet().iterator().next(), "it is the oldest of " + CAPACITY + " handshakes");
        }
        Runnable late = () -> expel(connection, "its handshake took over " + PATIENCE_SECONDS + " seconds");
        deadlines.put(connection, loop.schedule(late, PATIENCE_SECONDS, TimeUnit.SECONDS));
    }

    public void leave(ZmtpConnection connection) {
        Future<?> deadline = deadlines.remove(connection);
        if (deadline != null) {
            deadline.cancel(false);
        }
    }

    private void expel(ZmtpConnection connection, String reason) {
        leave(connection);
        connection.end(new ProtocolException(reason));
    }
}
