package io.turnout.broker.internal.session;

import static io.turnout.broker.spi.ReplyCode.ACCESS_REFUSED;

import io.turnout.broker.internal.model.EventVisibility;
import io.turnout.broker.internal.model.ExchangeEntry;
import io.turnout.broker.internal.model.Names;
import io.turnout.broker.internal.queue.Watchers;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Watch;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.PatternSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Matches an exchange's events against a pattern of its own, outside the engine's routing. */
final class ExchangeWatch implements Watch {
    private final BrokerClient client;
    private final Watchers watchers;
    private final ExchangeEntry exchange;
    private final EventVisibility history;

    /** Asks for what a binding would need of its source. */
    ExchangeWatch(BrokerClient client, Watchers watchers, String name, String pattern) {
        if (name.isEmpty()) {
            throw new BrokerException(ACCESS_REFUSED, "the nameless exchange's traffic is private");
        }
        client.access.checkRead(Names.EXCHANGE, name);
        this.client = client;
        this.watchers = watchers;
        exchange = client.host.requireExchange(Slice.of(name));
        client.access.checkTopicRead(exchange, pattern);
        PatternSet keys = PatternSet.of(List.of(pattern));
        history = new EventVisibility(client.host, client.access, (source, key, properties) -> keys.matches(key));
    }

    @Override
    public void follow(Consumer<EventView> listener) {
        watchers.add(client, event -> {
            try {
                if (shows(event)) {
                    listener.accept(event);
                }
            } catch (RuntimeException e) {
                client.fail(e); // the event must still reach its queues
            }
        });
    }

    @Override
    public Predicate<EventView> history() {
        client.access.checkReplay();
        return event -> client.access.mayReplay() && shows(event);
    }

    @Override
    public boolean isExchangeDeleted() {
        return exchange.exchange.isDeleted();
    }

    private boolean shows(EventView event) {
        return event.exchange().equals(exchange.name)
                && !client.isClosed()
                && !isExchangeDeleted()
                && history.shows(event);
    }
}
