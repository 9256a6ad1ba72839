package io.turnout.engine.internal.route;

import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.VirtualHost;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.spi.bytes.Utf8;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A virtual host's exchanges by name. */
final class Namespace implements VirtualHost {
    private static final Map<String, ExchangeType> BUILT_IN = Map.of(
            "", ExchangeType.DIRECT,
            "amq.direct", ExchangeType.DIRECT,
            "amq.topic", ExchangeType.TOPIC,
            "amq.fanout", ExchangeType.FANOUT,
            "amq.headers", ExchangeType.HEADERS,
            "amq.match", ExchangeType.HEADERS);

    private final Topology topology;
    private final String name;
    private final Map<String, ExchangeNode> exchanges = new ConcurrentHashMap<>();
    private boolean deleted;

    Namespace(Topology topology, String name) {
        this.topology = topology;
        this.name = name;
        BUILT_IN.forEach(this::declareExchange);
    }

    static String checkName(String kind, String name) {
        PaddedKey.checkLength(kind + "'s name", Utf8.bytesOf(name).length);
        return name;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Exchange declareExchange(String exchangeName, ExchangeType type) {
        synchronized (topology) {
            if (deleted) {
                throw new IllegalStateException("virtual host '" + name + "' was deleted");
            }
            int before = exchanges.size();
            ExchangeNode exchange = exchanges.computeIfAbsent(
                    checkName("exchange", exchangeName), key -> new ExchangeNode(topology, this, key, type));
            if (exchange.type() != type) {
                throw new IllegalArgumentException(
                        "exchange '" + exchangeName + "' exists with type " + exchange.type() + ", not " + type);
            }
            if (exchanges.size() > before) {
                topology.changed(); // it may be some exchange's alternate
            }
            return exchange;
        }
    }

    @Override
    public Exchange exchange(String exchangeName) {
        Exchange exchange = findExchange(exchangeName);
        if (exchange == null) {
            throw new IllegalArgumentException("no exchange '" + exchangeName + "' in virtual host '" + name + "'");
        }
        return exchange;
    }

    @Override
    public @Nullable ExchangeNode findExchange(String exchangeName) {
        return exchanges.get(exchangeName);
    }

    @Override
    public List<Exchange> exchanges() {
        return List.copyOf(exchanges.values());
    }

    @Override
    public void delete() {
        if (name.equals(DEFAULT)) {
            throw new IllegalStateException("the default virtual host cannot be deleted");
        }
        synchronized (topology) {
            deleted = true;
            topology.remove(this);
            exchanges().forEach(Exchange::delete);
        }
    }

    void remove(ExchangeNode exchange) {
        if (!deleted && BUILT_IN.containsKey(exchange.name())) {
            throw new IllegalStateException("exchange '" + exchange.name() + "' is built in, and cannot be deleted");
        }
        exchanges.remove(exchange.name(), exchange);
    }
}
