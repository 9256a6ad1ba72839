package io.turnout.broker.internal.queue;

import io.turnout.broker.spi.Counts;

/** The counters of a broker, a queue or a session. They are plain fields, since only the event loop sees them. */
public final class Tally {
    public long published;
    long delivered;
    long redelivered;
    public long acked;

    public void onDelivered(boolean again) {
        delivered++;
        redelivered += again ? 1 : 0;
    }

    public Counts counts() {
        return new Counts(published, delivered, redelivered, acked);
    }
}
