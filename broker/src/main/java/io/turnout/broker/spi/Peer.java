package io.turnout.broker.spi;

import java.net.InetSocketAddress;
import java.util.Map;

/**
 * The socket behind a client.
 *
 * @param protocol with its version, such as {@code AMQP 0-9-1}
 * @param properties what the client says of itself
 */
public record Peer(
        String protocol, InetSocketAddress remote, InetSocketAddress local, boolean tls, Map<String, ?> properties) {
    /** Returns the connection's name, as RabbitMQ spells it. */
    public String name() {
        return describe(remote) + " -> " + describe(local);
    }

    private static String describe(InetSocketAddress address) {
        String host = address.getAddress().getHostAddress();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
    }
}
