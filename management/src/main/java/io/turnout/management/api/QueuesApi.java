package io.turnout.management.api;

import io.turnout.broker.spi.Administration;
import io.turnout.broker.spi.QueueInfo;
import io.turnout.management.definitions.TopologyJson;
import io.turnout.management.http.HttpError;
import io.turnout.management.http.Request;
import io.turnout.management.http.Response;
import io.turnout.management.http.Role;
import io.turnout.management.http.Routes;
import io.turnout.management.json.Document;
import io.turnout.management.json.Fields;
import io.turnout.management.scan.Orders;
import io.turnout.management.scan.QueueTotals;
import java.util.Optional;

/** Lists, declares, purges and deletes queues. */
record QueuesApi(BrokerGateway gateway) {
    private static final String ONE = "/api/queues/{vhost}/{name}";
    private static final Listing<QueueInfo> LISTING =
            new Listing<>(Orders.QUEUES, QueueInfo::name, QueuesApi::describe);

    void addTo(Routes routes) {
        routes.get("/api/queues", Role.MANAGEMENT, this::list)
                .get("/api/queues/{vhost}", Role.MANAGEMENT, this::list)
                .get(
                        ONE,
                        Role.MANAGEMENT,
                        request -> Listing.one(request, find(request).map(this::detail)))
                .put(ONE, Role.MANAGEMENT, this::declare)
                .delete(ONE, Role.MANAGEMENT, this::delete)
                .delete(ONE + "/contents", Role.MANAGEMENT, this::purge);
    }

    private Response list(Request request) {
        return LISTING.answer(request, () -> gateway.list(request, Administration::queues));
    }

    private Response declare(Request request) {
        Fields queue = request.json();
        boolean existed = find(request).isPresent();
        gateway.change(request, topology -> TopologyJson.declareQueue(topology, request.path("name"), queue));
        return BrokerGateway.createdUnless(existed);
    }

    private Response delete(Request request) {
        request.allowOnly("if-unused", "if-empty");
        String name = find(request).orElseThrow(HttpError::notFound).name();
        gateway.change(
                request,
                topology -> topology.deleteQueue(
                        name, BrokerGateway.asks(request, "if-unused"), BrokerGateway.asks(request, "if-empty")));
        return Response.empty(204);
    }

    private Response purge(Request request) {
        String name = find(request).orElseThrow(HttpError::notFound).name();
        gateway.change(request, topology -> topology.purgeQueue(name));
        return Response.empty(204);
    }

    private Optional<QueueInfo> find(Request request) {
        String host = gateway.visibleHost(request);
        return gateway.read(broker -> Optional.ofNullable(broker.queue(host, request.path("name"))));
    }

    private Document detail(QueueInfo queue) {
        return describe(queue)
                .with(
                        "consumer_details",
                        gateway.scanner()
                                .all(broker -> broker.consumers(queue.virtualHost(), queue.name()))
                                .map(ConnectionJson::of));
    }

    private static Document describe(QueueInfo queue) {
        return TopologyJson.of(queue)
                .with("type", queue.type())
                .with("exclusive", queue.owner() != null)
                .with("node", BrokerGateway.NODE)
                .with("state", "running")
                .with("policy", null)
                .with("consumers", queue.consumers())
                .withAll(MessageStats.depth(QueueTotals.of(queue)))
                .with("messages_dlx", queue.deadLetters())
                .with("message_stats", MessageStats.stats(queue.counts()));
    }
}
