package io.turnout.management.api;

import io.turnout.broker.spi.Administration;
import io.turnout.broker.spi.ExchangeInfo;
import io.turnout.management.definitions.TopologyJson;
import io.turnout.management.http.HttpError;
import io.turnout.management.http.Request;
import io.turnout.management.http.Response;
import io.turnout.management.http.Role;
import io.turnout.management.http.Routes;
import io.turnout.management.json.Document;
import io.turnout.management.json.Fields;
import io.turnout.management.scan.Orders;
import java.util.Map;
import java.util.Optional;

/** Lists, declares and deletes exchanges. */
record ExchangesApi(BrokerGateway gateway) {
    private static final String ONE = "/api/exchanges/{vhost}/{name}";
    private static final Listing<ExchangeInfo> LISTING =
            new Listing<>(Orders.EXCHANGES, ExchangeInfo::name, ExchangesApi::describe);

    /** A path cannot hold the empty name. */
    static String nameIn(Request request, String variable) {
        return request.path(variable).equals("amq.default") ? "" : request.path(variable);
    }

    void addTo(Routes routes) {
        routes.get("/api/exchanges", Role.MANAGEMENT, this::list)
                .get("/api/exchanges/{vhost}", Role.MANAGEMENT, this::list)
                .get(
                        ONE,
                        Role.MANAGEMENT,
                        request -> Listing.one(request, find(request).map(ExchangesApi::describe)))
                .put(ONE, Role.MANAGEMENT, this::declare)
                .delete(ONE, Role.MANAGEMENT, this::delete);
    }

    private Response list(Request request) {
        return LISTING.answer(request, () -> gateway.list(request, Administration::exchanges));
    }

    private Response declare(Request request) {
        Fields exchange = request.json();
        boolean existed = find(request).isPresent();
        gateway.change(request, topology -> TopologyJson.declareExchange(topology, nameIn(request, "name"), exchange));
        return BrokerGateway.createdUnless(existed);
    }

    private Response delete(Request request) {
        request.allowOnly("if-unused");
        String name = find(request).orElseThrow(HttpError::notFound).name();
        gateway.change(request, topology -> topology.deleteExchange(name, BrokerGateway.asks(request, "if-unused")));
        return Response.empty(204);
    }

    private Optional<ExchangeInfo> find(Request request) {
        String host = gateway.visibleHost(request);
        return gateway.read(broker -> Optional.ofNullable(broker.exchange(host, nameIn(request, "name"))));
    }

    private static Document describe(ExchangeInfo exchange) {
        return TopologyJson.of(exchange).with("message_stats", Map.of("publish_in", exchange.published()));
    }
}
