package io.turnout.transport.common;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;

/** Keeps one socket from falling silent, and notices when its peer has. Traffic only sets flags: it reads no clock. */
final class Heartbeats {
    /** A peer cannot make the loop spin by asking for a beat every millisecond. */
    private static final long SHORTEST_TICK_MILLIS = 10;

    private final Wire wire;
    private final long sendMillis;
    private final long timeoutMillis;
    private final long tickMillis;
    private final Future<?> timer;
    private long quietMillis;
    private long unheardMillis;

    Heartbeats(Wire wire, ScheduledExecutorService loop, long sendMillis, long timeoutMillis) {
        this.wire = wire;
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
        unheardMillis = wire.inbound.takeHeard() ? 0 : unheardMillis + tickMillis;
        quietMillis = wire.outbound.takeSpoke() ? tickMillis : quietMillis + tickMillis;
        if (unheardMillis >= timeoutMillis) {
            wire.abort("it sent nothing for " + timeoutMillis + " ms");
        } else if (quietMillis + tickMillis >= sendMillis) {
            wire.beat();
        }
    }
}
