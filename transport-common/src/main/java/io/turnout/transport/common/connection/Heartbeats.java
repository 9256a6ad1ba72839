package io.turnout.transport.common.connection;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;

/** Sends heartbeats on an idle socket, and closes one whose peer is silent. Traffic only sets flags, to spare clock reads. */
final class Heartbeats {
    /** A peer cannot make the loop spin by asking for a beat every millisecond. */
    private static final long SHORTEST_TICK_MILLIS = 10;

    private final ConnectionHandler handler;
    private final long sendMillis;
    private final long timeoutMillis;
    private final long tickMillis;
    private final Future<?> timer;
    private long writeIdleMillis;
    private long readIdleMillis;

    Heartbeats(ConnectionHandler handler, ScheduledExecutorService loop, long sendMillis, long timeoutMillis) {
        this.handler = handler;
        this.sendMillis = sendMillis > 0 ? sendMillis : Long.MAX_VALUE;
        this.timeoutMillis = timeoutMillis > 0 ? timeoutMillis : Long.MAX_VALUE;
        tickMillis = Math.max(SHORTEST_TICK_MILLIS, Math.min(this.sendMillis, this.timeoutMillis) / 4);
        // A fixed delay, so that a pause of this process is not counted as the peer's silence.
        timer = loop.scheduleWithFixedDelay(this::tick, tickMillis, tickMillis, MILLISECONDS);
    }

    void stop() {
        timer.cancel(false);
    }

    private void tick() {
        readIdleMillis = handler.inbound.takeReceived() ? 0 : readIdleMillis + tickMillis;
        writeIdleMillis = handler.outbound.takeSent() ? tickMillis : writeIdleMillis + tickMillis;
        if (readIdleMillis >= timeoutMillis) {
            handler.abort("it sent nothing for " + timeoutMillis + " ms");
        } else if (writeIdleMillis + tickMillis >= sendMillis) {
            handler.beat();
        }
    }
}
