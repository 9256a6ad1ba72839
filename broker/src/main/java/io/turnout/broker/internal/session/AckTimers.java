package io.turnout.broker.internal.session;

import io.turnout.broker.internal.loop.SteadyClock;
import io.turnout.broker.internal.model.AckTimeout;
import io.turnout.broker.internal.store.Arrival;
import io.turnout.broker.spi.AckTimeoutListener;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;

/** Finds the sessions whose {@link AckTimer} is due. */
public final class AckTimers {
    /** A sweep visits every session, so sweeps are at least this far apart. */
    private static final long SWEEP_MILLIS = 250;

    /** The server's limit, or {@link AckTimeout#UNSET}. */
    final long defaultMillis;

    private final Map<BrokerSession, AckTimer> bySession = new LinkedHashMap<>();
    private final ArrayDeque<AckTimer> due = new ArrayDeque<>();
    private final SteadyClock clock;
    private long dueMillis = Arrival.FOR_EVER;
    private long sweptMillis;

    public AckTimers(SteadyClock clock, int limitMillis) {
        this.clock = clock;
        defaultMillis = limitMillis == 0 ? AckTimeout.UNSET : limitMillis;
    }

    AckTimer start(BrokerSession session, Unsettled unsettled, boolean classicByDefault, AckTimeoutListener listener) {
        AckTimer timer = new AckTimer(this, session, unsettled, classicByDefault, listener);
        bySession.put(session, timer);
        return timer;
    }

    long nowMillis() {
        return clock.millis();
    }

    void remove(BrokerSession session) {
        bySession.remove(session);
    }

    void fireBy(long millis) {
        dueMillis = Math.min(dueMillis, millis);
    }

    public long nextMillis() {
        return Math.max(dueMillis, sweptMillis + SWEEP_MILLIS);
    }

    /** Closes the sessions that are overdue. Never call this in the middle of a session's call. */
    public void fire() {
        if (nextMillis() <= clock.millis()) {
            sweptMillis = clock.millis();
            dueMillis = Arrival.FOR_EVER;
            bySession.values().forEach(this::visit);
            for (AckTimer timer = due.poll(); timer != null; timer = due.poll()) {
                timer.check();
            }
        }
    }

    private void visit(AckTimer timer) {
        if (timer.dueMillis <= sweptMillis) {
            timer.dueMillis = Arrival.FOR_EVER;
            due.add(timer);
        }
        fireBy(timer.dueMillis);
    }
}
