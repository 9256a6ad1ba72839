package io.turnout.broker;

import io.turnout.broker.spi.Consumer;
import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.Receiver;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Keeps a copy of each delivery. */
final class Inbox implements Receiver {
    record Item(
            long tag,
            boolean redelivered,
            String queue,
            String exchange,
            String key,
            EventProperties properties,
            String body) {
        Map<String, Object> headers() {
            return properties.headers().toMap();
        }
    }

    final List<Item> items = new ArrayList<>();
    Consumer consumer;
    boolean cancelled;
    private final Rig rig;

    Inbox(Rig rig) {
        this.rig = rig;
    }

    /** Returns what has come once the broker is idle. */
    List<String> bodies() {
        rig.settle();
        return items.stream().map(Item::body).toList();
    }

    List<String> await(int count) {
        rig.until(() -> items.size() >= count);
        return bodies();
    }

    Item last() {
        rig.settle();
        return items.get(items.size() - 1);
    }

    @Override
    public void onDelivery(Delivery delivery) {
        items.add(new Item(
                delivery.tag(),
                delivery.redelivered(),
                delivery.queue().toString(),
                delivery.exchange().toString(),
                delivery.key().toString(),
                EventProperties.of(Slice.of(delivery.properties().toArray())),
                delivery.body().toString()));
    }

    @Override
    public void onCancelled() {
        cancelled = true;
    }
}
