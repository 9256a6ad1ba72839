package io.turnout.benchmarks.load;

import java.io.IOException;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A broker's listener on loopback.
 *
 * @param trust what trusts the broker's certificate, which only TLS needs
 */
public record Address(Protocol protocol, int port, @Nullable SSLContext trust) {
    /** Connects, and logs in as the guest. */
    Link connect(Pump pump, Load load) throws IOException {
        Link link = switch (protocol) {
            case AMQP, AMQP_TLS -> new AmqpLink(pump, load, this);
            case STOMP, STOMP_TLS -> new StompLink(pump, load, this);
            case STOMP_WEBSOCKET, STOMP_WEBSOCKET_TLS -> new WebSocketLink(pump, load, this);
            case NATS -> new NatsLink(pump, load, this);
        };
        pump.links.add(link);
        link.handshake();
        return link;
    }
}
