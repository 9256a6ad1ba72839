package io.turnout.bus.stomp;

import io.turnout.bus.BusSettings;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.bus.spi.BrokerBus;
import io.turnout.bus.spi.Link;
import java.io.IOException;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The bus of a STOMP 1.2 broker, at {@code stomp://user:password@host:61613/virtual-host}, or {@code stomps://} for
 * TLS. Add {@code ?client-id=name} to make durable subscriptions on ActiveMQ.
 */
public final class StompBus extends BrokerBus {
    @Override
    public String name() {
        return "stomp";
    }

    @Override
    public Set<String> schemes() {
        return Set.of("stomp", "stomps");
    }

    @Override
    public Link<Source, Message> connect(BusSettings settings, Consumer<Throwable> onLost) throws IOException {
        return new StompLink(settings, onLost);
    }
}
