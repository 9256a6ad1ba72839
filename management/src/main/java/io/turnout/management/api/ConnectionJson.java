package io.turnout.management.api;

import io.turnout.broker.spi.ChannelInfo;
import io.turnout.broker.spi.ConnectionInfo;
import io.turnout.broker.spi.ConsumerInfo;
import io.turnout.broker.spi.Peer;
import io.turnout.management.json.Document;
import java.util.Map;

/** Connections, channels and consumers in RabbitMQ's JSON. */
final class ConnectionJson {
    private ConnectionJson() {}

    static Document of(ConnectionInfo connection) {
        Peer peer = connection.peer();
        Object label = peer.properties().get("connection_name");
        return inHost(connection.name(), connection.virtualHost(), connection.user())
                .with("type", "network")
                .with("state", connection.blocked() ? "blocked" : "running")
                .with("protocol", peer.protocol())
                .with("ssl", peer.tls())
                .with("host", peer.local().getAddress().getHostAddress())
                .with("port", peer.local().getPort())
                .with("peer_host", peer.remote().getAddress().getHostAddress())
                .with("peer_port", peer.remote().getPort())
                .with("connected_at", connection.connectedAtMillis())
                .with("channels", connection.channels())
                .with("client_properties", peer.properties())
                .withAll(label == null ? Map.of() : Map.of("user_provided_name", label));
    }

    static Document of(ChannelInfo channel) {
        return inHost(nameOf(channel.connection(), channel.number()), channel.virtualHost(), channel.user())
                .with("number", channel.number())
                .with("state", "running")
                .with("connection_details", Map.of("name", channel.connection()))
                .with("consumer_count", channel.consumers())
                .with("messages_unacknowledged", channel.unacked())
                .with("prefetch_count", channel.prefetch())
                .with("global_prefetch_count", channel.globalPrefetch())
                .with("message_stats", MessageStats.stats(channel.counts()));
    }

    static Document of(ConsumerInfo consumer) {
        return Document.of("consumer_tag", consumer.tag())
                .with("queue", Document.of("name", consumer.queue()).with("vhost", consumer.virtualHost()))
                .with(
                        "channel_details",
                        Document.of("name", nameOf(consumer.connection(), consumer.channel()))
                                .with("connection_name", consumer.connection())
                                .with("number", consumer.channel())
                                .with("node", BrokerGateway.NODE)
                                .with("user", consumer.user()))
                .with("ack_required", consumer.ackRequired())
                .with("exclusive", consumer.exclusive())
                .with("active", consumer.active())
                .with("activity_status", consumer.active() ? "up" : "waiting")
                .with("prefetch_count", consumer.prefetch())
                .with("arguments", consumer.arguments());
    }

    static String nameOf(String connection, int channel) {
        return connection + " (" + channel + ")";
    }

    private static Document inHost(String name, String virtualHost, String user) {
        return Document.of("name", name)
                .with("vhost", virtualHost)
                .with("user", user)
                .with("node", BrokerGateway.NODE);
    }
}
