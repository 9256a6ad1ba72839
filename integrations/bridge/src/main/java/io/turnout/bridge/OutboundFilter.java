package io.turnout.bridge;

import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.engine.Event;
import io.turnout.engine.VirtualHost;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.spi.PatternSet;
import org.jspecify.annotations.Nullable;

/** Picks the events that a bridge must send, and makes their messages. One thread uses it. */
final class OutboundFilter {
    private final Route route;
    private final Identity identity;
    private final PatternSet patterns;
    private final PropertiesBuilder properties = new PropertiesBuilder();

    OutboundFilter(Route route, Identity identity) {
        this.route = route;
        this.identity = identity;
        patterns = PatternSet.of(route.outbound());
    }

    /** Returns null for an event that is not forwarded. */
    @Nullable
    Outgoing pick(Event event) {
        if (!isChosen(event) || !identity.cross(event.properties(), properties)) {
            return null;
        }
        if (!properties.hasHeader(Bridge.ID_HEADER)) {
            properties.header(Bridge.ID_HEADER, identity.id() + ":" + event.sequence());
        }
        Message message = new Message(
                new Destination(route.remoteExchange(), event.key().toString()),
                properties.encoded().toArray(),
                event.body().toArray());
        return new Outgoing(event.sequence(), message);
    }

    private boolean isChosen(Event event) {
        return event.exchange().equals(route.localExchange())
                && event.virtualHost().equals(VirtualHost.DEFAULT)
                && patterns.matches(event.key());
    }
}
