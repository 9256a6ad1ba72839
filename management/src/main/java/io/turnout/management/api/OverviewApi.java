package io.turnout.management.api;

import io.turnout.broker.spi.Administration;
import io.turnout.broker.spi.ConnectionInfo;
import io.turnout.broker.spi.Totals;
import io.turnout.management.definitions.Definitions;
import io.turnout.management.http.Request;
import io.turnout.management.http.Response;
import io.turnout.management.http.Role;
import io.turnout.management.http.Routes;
import io.turnout.management.http.Visibility;
import io.turnout.management.json.Document;
import io.turnout.management.scan.QueueTotals;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The server as a whole, as a cluster of one node. */
record OverviewApi(BrokerGateway gateway, Map<String, InetSocketAddress> listeners) {
    /** RabbitMQ's names for protocols, where they differ. */
    private static final Map<String, String> PROTOCOLS = Map.of(
            "amqps", "amqp/ssl", "stomps", "stomp/ssl", "stomp-ws", "http/web-stomp", "stomp-wss", "https/web-stomp");

    static String rabbitName(String protocol) {
        return PROTOCOLS.getOrDefault(protocol, protocol);
    }

    void addTo(Routes routes) {
        routes.get("/api/overview", Role.MANAGEMENT, request -> Listing.one(request, Optional.of(overview(request))))
                .get("/api/cluster-name", Role.MANAGEMENT, request -> Response.json(Map.of("name", BrokerGateway.NODE)))
                .get("/api/nodes", Role.MONITORING, request -> Listing.of(request, Stream.of(node())))
                .get(
                        "/api/nodes/{name}",
                        Role.MONITORING,
                        request -> Listing.one(
                                request,
                                Optional.of(node())
                                        .filter(node -> request.path("name").equals(BrokerGateway.NODE))));
    }

    private Document overview(Request request) {
        boolean monitors = request.user().mayMonitor();
        QueueTotals queues = QueueTotals.of(gateway.list(request, Administration::queues));
        IntSummaryStatistics channels = gateway.scanner()
                .all(Administration::connections)
                .filter(connection -> Visibility.of(request.user()).seesConnectionsOf(connection.user()))
                .mapToInt(ConnectionInfo::channels)
                .summaryStatistics();
        Document overview = Document.of("management_version", Definitions.RABBITMQ_VERSION)
                .with("rabbitmq_version", Definitions.RABBITMQ_VERSION)
                .with("product_name", "Turnout")
                .with(
                        "product_version",
                        Objects.toString(getClass().getPackage().getImplementationVersion(), "unpackaged"))
                .with("cluster_name", BrokerGateway.NODE)
                .with("rates_mode", "none")
                .with(
                        "exchange_types",
                        Stream.of("direct", "fanout", "headers", "topic")
                                .map(type -> Document.of("name", type).with("enabled", true))
                                .toList())
                .with(
                        "message_stats",
                        MessageStats.stats(monitors ? gateway.scanner().totals().counts() : queues.counts()))
                .with("queue_totals", MessageStats.depth(queues))
                .with(
                        "object_totals",
                        Document.of("connections", channels.getCount())
                                .with("channels", channels.getSum())
                                .with("consumers", queues.consumers())
                                .with(
                                        "exchanges",
                                        gateway.list(request, Administration::exchanges)
                                                .count())
                                .with("queues", queues.queues()));
        return monitors ? overview.with("node", BrokerGateway.NODE).with("listeners", listening()) : overview;
    }

    private List<Document> listening() {
        return listeners.entrySet().stream()
                .map(listener -> Document.of("node", BrokerGateway.NODE)
                        .with("protocol", rabbitName(listener.getKey()))
                        .with("ip_address", listener.getValue().getAddress().getHostAddress())
                        .with("port", listener.getValue().getPort()))
                .toList();
    }

    private Document node() {
        Totals totals = gateway.scanner().totals();
        String shortage = Objects.toString(totals.shortage(), "");
        return Document.of("name", BrokerGateway.NODE)
                .with("type", "disc")
                .with("running", true)
                .with("partitions", List.of())
                .with("os_pid", String.valueOf(ProcessHandle.current().pid()))
                .with("uptime", ManagementFactory.getRuntimeMXBean().getUptime())
                .with("mem_used", totals.memoryBytes())
                .with("mem_limit", totals.memoryLimitBytes())
                .with("mem_alarm", shortage.contains("memory"))
                .with("disk_free_alarm", shortage.contains("disk") || totals.journalFailed())
                .with("sockets_used", totals.connections());
    }
}
