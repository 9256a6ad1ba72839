package io.turnout.broker.internal;

import io.turnout.broker.internal.store.Arrival;
import java.util.LinkedHashMap;
import java.util.Map;

/** Finds the sessions whose {@link AckTimer} is due. */
final class AckTimers {
    /** A sweep visits every session, so sweeps are at least this far apart. */
    private static final long SWEEP_MILLIS = 250;

    private final Map<BrokerSession, AckTimer> bySession = new LinkedHashMap<>();
    private long dueMillis = Arrival.FOR_EVER;
    private long sweptMillis;

    void add(BrokerSession session, AckTimer timer) {
        bySession.put(session, timer);
    }

    void remove(BrokerSession session) {
        bySession.remove(session);
    }

    void fireBy(long millis) {
        dueMillis = Math.min(dueMillis, millis);
    }

    long nextMillis() {
        return Math.max(dueMillis, sweptMillis + SWEEP_MILLIS);
    }

    void fire(long nowMillis) {
        if (nextMillis() <= nowMillis) {
            sweptMillis = nowMillis;
            dueMillis = Arrival.FOR_EVER;
            bySession.forEach(this::visit);
        }
    }

    private void visit(BrokerSession session, AckTimer timer) {
        if (timer.dueMillis <= sweptMillis) {
            timer.dueMillis = Arrival.FOR_EVER;
            session.core.dispatcher.checkSoon(timer);
        }
        fireBy(timer.dueMillis);
    }
}
