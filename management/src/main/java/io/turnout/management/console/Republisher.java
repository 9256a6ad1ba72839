package io.turnout.management.console;

import io.turnout.broker.spi.Broker;
import io.turnout.broker.spi.Client;
import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.Session;
import io.turnout.broker.spi.SessionListener;
import io.turnout.broker.spi.Traffic;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.EventView;
import io.turnout.management.http.HttpError;

/** Publishes replayed events to one exchange, with confirms, and pauses while publishers are blocked. */
final class Republisher implements SessionListener {
    private final Slice exchange;
    private final Session session;
    private long published;
    private long confirmed;
    private long firstRefused;

    Republisher(Client client, String exchange) {
        this.exchange = Slice.of(exchange);
        session = client.openSession(this);
    }

    boolean mayGoOn(Broker broker) {
        return isConfirmed() && broker.administration().shortage() == null;
    }

    void publish(EventView event) {
        Slice body = event.body();
        session.claim(exchange, event.key(), event.encodedProperties(), body.length(), Traffic.CONFIRM)
                .putBytes(0, body);
        session.publish();
        published++;
    }

    /** Tells whether all that was published is safe, and throws if some of it never will be. */
    boolean isConfirmed() {
        if (firstRefused != 0) {
            throw new HttpError(
                    409,
                    "the broker refused event " + firstRefused + " of the " + published
                            + " republished: a queue is full, or the journal has failed");
        }
        return confirmed == published;
    }

    @Override
    public void onConfirmed(long upTo) {
        confirmed = upTo;
    }

    @Override
    public void onRefused(long number) {
        firstRefused = firstRefused == 0 ? number : firstRefused;
    }

    /** Nothing is published as mandatory. */
    @Override
    public void onReturned(Delivery message) {}
}
