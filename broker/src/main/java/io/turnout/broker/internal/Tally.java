package io.turnout.broker.internal;

import io.turnout.broker.spi.Counts;

/** The counters of a broker, a queue or a session. They are plain fields, since only the event loop sees them. */
final class Tally {
    long published;
    long delivered;
    long redelivered;
    long acked;

    static void onDelivered(Queue queue, Deliveries deliveries, boolean again) {
        queue.tally.delivered++;
        deliveries.tally.delivered++;
        queue.core.tally.delivered++;
        if (again) {
            queue.tally.redelivered++;
            deliveries.tally.redelivered++;
            queue.core.tally.redelivered++;
        }
    }

    Counts counts() {
        return new Counts(published, delivered, redelivered, acked);
    }
}
