package io.turnout.bus;

import io.turnout.bus.spi.BrokerBus;
import io.turnout.bus.spi.Bus;
import io.turnout.bus.spi.Failures;
import io.turnout.engine.properties.Property;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Topics, queues and requests through a broker, with the same calls whichever it is.
 *
 * <pre>{@code
 * try (BrokerConnection bus = BrokerConnection.open("stomp://guest:guest@localhost:61613")) {
 *     bus.subscribe(Source.topic("grid.#"), message -> System.out.println(message.text()));
 *     bus.send(Message.of(Destination.topic("grid.alarm"), "overload"));
 * }
 * }</pre>
 */
public final class BrokerConnection extends Connection<Source, Message> {
    private BrokerConnection(BusSettings settings, BrokerBus bus) {
        super(settings, onLost -> bus.connect(settings, onLost));
    }

    public static BrokerConnection open(String address) {
        return open(BusSettings.of(address));
    }

    /**
     * Connects through the plugin that the address's scheme names.
     *
     * @throws BusException if there is no such plugin, or the broker cannot be reached or refuses the login
     */
    public static BrokerConnection open(BusSettings settings) {
        Bus bus = Bus.forScheme(settings.scheme());
        if (bus instanceof BrokerBus broker) {
            return new BrokerConnection(settings, broker);
        }
        throw new BusException("the " + bus.name() + " bus has no broker: it carries agents alone");
    }

    /** Makes it persistent unless it says otherwise: a broker also confirms what it will forget at a restart. */
    @Override
    protected Message toBeKept(Message message) {
        return message.properties().has(Property.DELIVERY_MODE)
                ? message
                : message.with(properties -> properties.persistent(true));
    }

    /**
     * Sends a request and waits for its first reply. Each request has a reply queue of its own, so the responder need
     * not return a correlation id, and a late reply is never taken for another's.
     *
     * @throws BusTimeoutException if none comes in time
     */
    public Message request(Message request, Duration timeout) {
        Source replies = Source.replies();
        CompletableFuture<Message> reply = new CompletableFuture<>();
        try (Subscription unused = subscribe(replies, reply::complete)) {
            send(request.with(properties -> properties.replyTo(replies.queue())));
            return Failures.await(reply, "reply from " + request.destination(), timeout);
        }
    }
}
