package io.turnout.journal.internal.read;

import io.turnout.engine.Engine;
import io.turnout.engine.Event;
import io.turnout.engine.EventHandler;
import io.turnout.engine.Exchange;
import io.turnout.engine.Publisher;
import io.turnout.engine.VirtualHost;
import io.turnout.engine.spi.EventView;
import io.turnout.journal.JournalException;

/** Publishes replayed events to an engine, each to the exchange of its own name and with its own time. */
final class Republisher implements EventHandler {
    private final Engine engine;
    private final Publisher publisher;

    Republisher(Engine engine) {
        this.engine = engine;
        publisher = engine.publisher();
    }

    @Override
    public void onEvent(Event event) {
        VirtualHost host = engine.findVirtualHost(event.virtualHost());
        Exchange exchange = host == null ? null : host.findExchange(event.exchange());
        if (exchange == null) {
            throw new JournalException("event " + event.sequence() + " goes to exchange '" + event.exchange()
                    + "' of virtual host '" + event.virtualHost() + "', which this engine lacks; declare it first");
        }
        publisher
                .draft(event.key())
                .exchange(exchange)
                .properties(((EventView) event).encodedProperties())
                .timeNanos(event.timeNanos())
                .privately(event.isPrivate())
                .publish(event.body());
    }
}
