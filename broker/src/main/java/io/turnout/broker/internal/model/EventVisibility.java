package io.turnout.broker.internal.model;

import io.turnout.broker.User;
import io.turnout.engine.Exchange;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.FieldType;
import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.EventView;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides which events one user may see of those that a queue's bindings, or a watch, would take. */
public final class EventVisibility {
    private static final int HIDDEN = EventFlags.PRIVATE | EventFlags.ORPHANED | EventFlags.UNRECORDED;

    private final Host host;
    private final Interest interest;
    private final Access access;
    private final EventProperties properties = new EventProperties();
    private final Map<String, Source> sources = new HashMap<>();
    private User user;

    /** An exchange, and the test of which events are its own. */
    private record Source(@Nullable ExchangeEntry entry, Predicate<EventView> history) {}

    public interface Interest {
        boolean takes(Exchange source, Slice key, Slice properties);
    }

    public EventVisibility(Host host, Access access, Interest interest) {
        this.host = host;
        this.interest = interest;
        this.access = access;
        user = access.user();
    }

    @SuppressWarnings("ReferenceEquality") // a change makes a new user
    public boolean shows(EventView event) {
        if ((event.flags() & HIDDEN) != 0 || !event.virtualHost().equals(host.name)) {
            return false;
        }
        if (user != access.user()) {
            user = access.user();
            sources.clear();
        }
        Source source = sources.get(event.exchange());
        if (source == null) {
            source = lookUp(event.exchange());
            sources.put(event.exchange(), source);
        }
        ExchangeEntry entry = source.entry();
        return entry != null && !entry.exchange.isDeleted() && source.history().test(event) && reaches(entry, event);
    }

    private Source lookUp(String name) {
        ExchangeEntry entry = !name.isEmpty() && access.mayRead(name) ? host.findExchange(Slice.of(name)) : null;
        if (entry == null) {
            return new Source(null, event -> false);
        }
        return new Source(entry, host.historyOf(entry));
    }

    private boolean reaches(ExchangeEntry exchange, EventView event) {
        Slice encoded = event.encodedProperties();
        if (reaches(exchange, event.key(), encoded)) {
            return true;
        }
        Field copies = properties.wrap(encoded).headers().get(CopyKeys.CC);
        if (copies != null && copies.type() == FieldType.ARRAY) {
            for (Field key : copies.asArray()) {
                if (CopyKeys.isKey(key) && reaches(exchange, key.asSlice(), encoded)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean reaches(ExchangeEntry entry, Slice key, Slice encoded) {
        return interest.takes(entry.exchange, key, encoded) && access.mayReadTopic(entry, key);
    }
}
