package io.turnout.broker.internal;

import io.turnout.engine.Exchange;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.FieldType;
import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.EventView;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides which of the journal's events one user may see through one queue's bindings. */
final class History {
    private final Queue queue;
    private final Access access;
    private final EventProperties properties = new EventProperties();
    private final Map<String, Source> sources = new HashMap<>();

    /** An exchange, and the first of its events that may be shown. */
    private record Source(@Nullable Exchange exchange, long firstSequence) {}

    History(Queue queue, Access access) {
        this.queue = queue;
        this.access = access;
    }

    boolean shows(EventView event) {
        if ((event.flags() & (EventFlags.PRIVATE | EventFlags.ORPHANED)) != 0
                || !event.virtualHost().equals(queue.host.name)) {
            return false;
        }
        Source source = sources.get(event.exchange());
        if (source == null) {
            source = lookUp(event.exchange());
            sources.put(event.exchange(), source);
        }
        Exchange exchange = source.exchange();
        return exchange != null
                && !exchange.isDeleted()
                && event.sequence() >= source.firstSequence()
                && reaches(exchange, event);
    }

    private Source lookUp(String name) {
        ExchangeEntry entry = name.isEmpty() || !access.mayRead(name) ? null : queue.host.findExchange(Slice.of(name));
        if (entry == null) {
            return new Source(null, 0);
        }
        long afterDeletion = queue.core.ledger.historyStart(queue.host.name, name);
        return new Source(entry.exchange, Math.max(entry.settings.firstSequence(), afterDeletion));
    }

    private boolean reaches(Exchange exchange, EventView event) {
        Slice encoded = event.encodedProperties();
        if (queue.destination.isReachedBy(exchange, event.key(), encoded)) {
            return true;
        }
        Field copies = properties.wrap(encoded).headers().get(Intake.CC);
        if (copies != null && copies.type() == FieldType.ARRAY) {
            for (Field key : copies.asArray()) {
                if (Intake.isKey(key) && queue.destination.isReachedBy(exchange, key.asSlice(), encoded)) {
                    return true;
                }
            }
        }
        return false;
    }
}
