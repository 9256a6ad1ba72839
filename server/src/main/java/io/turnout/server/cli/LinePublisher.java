package io.turnout.server.cli;

import io.turnout.engine.Draft;
import io.turnout.engine.Engine;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.Publisher;
import io.turnout.engine.VirtualHost;
import io.turnout.management.jsonl.EventLine;
import io.turnout.server.notation.Quantities;
import java.util.Locale;

/** Publishes lines to an engine, and creates the virtual hosts and exchanges that they name. */
final class LinePublisher {
    /** An exchange takes about half of this, which leaves the rest of the heap for the ring and the journal. */
    private static final long HEAP_BYTES_PER_EXCHANGE = 8 << 10;

    private final long mostExchanges = Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_EXCHANGE;
    private final Engine engine;
    private final Publisher publisher;
    private Exchange exchange;
    private long published;
    private long exchanges;

    LinePublisher(Engine engine) {
        this.engine = engine;
        publisher = engine.publisher();
        exchange = engine.exchange(Engine.DEFAULT_EXCHANGE);
    }

    void publish(EventLine line) {
        if (!exchange.name().equals(line.exchange())
                || !exchange.virtualHost().name().equals(line.virtualHost())) {
            exchange = exchangeOf(line);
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

    private Exchange exchangeOf(EventLine line) {
        VirtualHost host = engine.findVirtualHost(line.virtualHost());
        if (host == null) {
            host = engine.virtualHost(line.virtualHost());
            count(host.exchanges().size());
        }
        Exchange existing = host.findExchange(line.exchange());
        if (existing != null) {
            return existing;
        }
        count(1);
        return host.declareExchange(line.exchange(), ExchangeType.TOPIC);
    }

    private void count(int added) {
        exchanges += added;
        if (exchanges > mostExchanges) {
            throw new IllegalArgumentException(String.format(
                    Locale.ROOT,
                    "more than the limit of %,d exchanges, counting the six of each virtual host; the limit is one"
                            + " for each %s of heap, which -Xmx in JAVA_OPTS sets",
                    mostExchanges,
                    Quantities.formatBytes(HEAP_BYTES_PER_EXCHANGE)));
        }
    }
}
