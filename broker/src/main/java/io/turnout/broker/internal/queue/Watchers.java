package io.turnout.broker.internal.queue;

import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.Matches;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Those who are shown every event as it arrives. Nearly always there are none. */
public final class Watchers {
    private record Watcher(Object owner, Consumer<EventView> listener) {}

    private final List<Watcher> all = new ArrayList<>();

    /** The listener must not throw. */
    public void add(Object owner, Consumer<EventView> listener) {
        all.add(new Watcher(owner, listener));
    }

    public void removeAllOf(Object owner) {
        all.removeIf(watcher -> watcher.owner().equals(owner));
    }

    /** Leaves out an event whose exchange is gone, since a later one may have its name. */
    void show(EventView event, Matches matches) {
        for (int i = 0; i < all.size() && !matches.isExchangeDeleted(); i++) {
            all.get(i).listener().accept(event);
        }
    }
}
