package io.turnout.server.cli;

import io.turnout.engine.Draft;
import io.turnout.engine.Engine;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.Publisher;
import io.turnout.engine.VirtualHost;
import io.turnout.management.jsonl.EventLine;

/** Publishes lines to an engine, and creates the virtual hosts and exchanges that they name. */
final class LinePublisher {
    private final Engine engine;
    private final Publisher publisher;
    private Exchange exchange;
    private long published;

    LinePublisher(Engine engine) {
        this.engine = engine;
        publisher = engine.publisher();
        exchange = engine.exchange(Engine.DEFAULT_EXCHANGE);
    }

    void publish(EventLine line) {
        if (!exchange.name().equals(line.exchange())
                || !exchange.virtualHost().name().equals(line.virtualHost())) {
            VirtualHost host = engine.virtualHost(line.virtualHost());
            Exchange existing = host.findExchange(line.exchange());
            exchange = existing != null ? existing : host.declareExchange(line.exchange(), ExchangeType.TOPIC);
        }
        Draft draft = publisher
                .draft(line.key())
                .exchange(exchange)
                .properties(line.properties())
                .privately(line.isPrivate());
        if (line.timeNanos().isPresent()) {
            draft.timeNanos(line.timeNanos().getAsLong());
        }
        draft.publish(line.body());
        published++;
    }

    long published() {
        return published;
    }
}
