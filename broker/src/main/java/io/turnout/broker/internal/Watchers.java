package io.turnout.broker.internal;

import io.turnout.engine.spi.EventView;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Those who are shown every event as it arrives. Nearly always there are none. */
final class Watchers {
    private record Watcher(BrokerClient client, Consumer<EventView> listener) {}

    private final List<Watcher> all = new ArrayList<>();

    void add(BrokerClient client, Consumer<EventView> listener) {
        all.add(new Watcher(client, listener));
    }

    void removeAllOf(BrokerClient client) {
        all.removeIf(watcher -> watcher.client().equals(client));
    }

    void show(EventView event) {
        for (int i = 0; i < all.size(); i++) {
            Watcher watcher = all.get(i);
            try {
                watcher.listener().accept(event);
            } catch (RuntimeException | OutOfMemoryError e) {
                watcher.client().fail(e); // the event must still reach its queues
            }
        }
    }
}
