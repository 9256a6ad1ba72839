package io.turnout.bus.rmq;

import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.BrokerBus;
import io.turnout.bus.spi.Link;
import io.turnout.bus.vip.PlatformConfig;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The bus of an AMQP 0-9-1 broker, at {@code amqp://user:password@host:5672/virtual-host}, or {@code amqps://} for
 * TLS. {@code ?failover=host:port,host:port} names a cluster's other nodes.
 */
public final class RmqBus extends BrokerBus {
    private static final String EXCHANGE = "volttron";
    private static final String UNDELIVERABLE = "undeliverable";

    @Override
    public String name() {
        return "rmq";
    }

    @Override
    public Set<String> schemes() {
        return Set.of("amqp", "amqps");
    }

    @Override
    public Link<Source, Message> connect(BusSettings settings, Consumer<Throwable> onLost) throws IOException {
        return RmqDialer.dial(settings, onLost);
    }

    @Override
    public BusSettings agentSettings(PlatformConfig config, String identity) {
        if (hasAddress(config)) {
            return super.agentSettings(config, identity);
        }
        BusSettings settings = new RabbitMqConfig(config).settings(identity);
        return config.authenticates() ? withOwnLogin(settings, config, identity) : settings;
    }

    @Override
    protected BusSettings routerSettings(PlatformConfig config) {
        return hasAddress(config) ? super.routerSettings(config) : new RabbitMqConfig(config).settings(Vip.ROUTER);
    }

    @Override
    protected Link<Source, Message> connectRouter(BusSettings settings, Consumer<Throwable> onLost) throws IOException {
        RmqLink link = RmqDialer.dial(settings, onLost);
        try {
            link.channels.ensureExchange(UNDELIVERABLE, "fanout", Map.of());
            link.channels.ensureExchange(EXCHANGE, "topic", Map.of("alternate-exchange", UNDELIVERABLE));
            return link;
        } catch (IOException | BusException e) {
            link.close();
            throw e;
        }
    }

    @Override
    protected String agentExchange() {
        return EXCHANGE;
    }

    @Override
    protected Optional<Source> undeliverable(String instance) {
        return Optional.of(Source.exchange(UNDELIVERABLE, instance));
    }

    private boolean hasAddress(PlatformConfig config) {
        return config.addresses().stream().anyMatch(address -> schemes().contains(address.scheme()));
    }
}
