package io.turnout.management.api;

import io.turnout.broker.spi.Administration;
import io.turnout.broker.spi.BindingInfo;
import io.turnout.management.definitions.TopologyJson;
import io.turnout.management.http.HttpError;
import io.turnout.management.http.Request;
import io.turnout.management.http.Response;
import io.turnout.management.http.Role;
import io.turnout.management.http.Routes;
import io.turnout.management.json.Document;
import io.turnout.management.scan.Orders;
import java.util.Map;
import java.util.stream.Stream;

/** Lists, makes and deletes bindings. */
record BindingsApi(BrokerGateway gateway) {
    private static final String BETWEEN = "/api/bindings/{vhost}/e/{source}/{kind}/{destination}";
    private static final String OF_EXCHANGE = "/api/exchanges/{vhost}/{name}/bindings/";
    private static final Listing<BindingInfo> LISTING =
            new Listing<>(Orders.BINDINGS, binding -> "", BindingsApi::describe);

    void addTo(Routes routes) {
        routes.get("/api/bindings", Role.MANAGEMENT, request -> LISTING.answer(request, () -> all(request)))
                .get("/api/bindings/{vhost}", Role.MANAGEMENT, request -> LISTING.answer(request, () -> all(request)))
                .get(
                        OF_EXCHANGE + "source",
                        Role.MANAGEMENT,
                        request -> LISTING.answer(request, () -> from(request, "name")))
                .get(OF_EXCHANGE + "destination", Role.MANAGEMENT, request -> leadingTo(request, false))
                .get("/api/queues/{vhost}/{name}/bindings", Role.MANAGEMENT, request -> leadingTo(request, true))
                .get(BETWEEN, Role.MANAGEMENT, request -> LISTING.answer(request, () -> between(request)))
                .post(BETWEEN, Role.MANAGEMENT, this::bind)
                .get(BETWEEN + "/{key}", Role.MANAGEMENT, request -> Response.json(describe(one(request))))
                .delete(BETWEEN + "/{key}", Role.MANAGEMENT, this::unbind);
    }

    private Response bind(Request request) {
        BindingInfo binding = TopologyJson.binding(
                request.path(BrokerGateway.VHOST),
                ExchangesApi.nameIn(request, "source"),
                request.path("destination"),
                isToQueue(request),
                request.json());
        gateway.change(request, topology -> TopologyJson.bind(topology, binding));
        return Response.empty(201)
                .withHeader(
                        "location",
                        TopologyJson.escape(binding.destination()) + "/"
                                + TopologyJson.escape(TopologyJson.propertiesKey(binding)));
    }

    private Response unbind(Request request) {
        BindingInfo binding = one(request);
        gateway.change(request, topology -> TopologyJson.unbind(topology, binding));
        return Response.empty(204);
    }

    private Response leadingTo(Request request, boolean queue) {
        return LISTING.answer(
                request,
                () -> all(request)
                        .filter(binding -> binding.toQueue() == queue
                                && binding.destination().equals(request.path("name"))));
    }

    /** RabbitMQ unescapes the properties key once more, so scripts send a plain binding key in its place too. */
    private BindingInfo one(Request request) {
        String key = request.path("key");
        return between(request)
                .filter(binding -> TopologyJson.propertiesKey(binding).equals(key))
                .findAny()
                .or(() -> between(request)
                        .filter(binding ->
                                binding.arguments().isEmpty() && binding.key().equals(key))
                        .findAny())
                .orElseThrow(HttpError::notFound);
    }

    private Stream<BindingInfo> between(Request request) {
        boolean toQueue = isToQueue(request);
        return from(request, "source")
                .filter(binding ->
                        binding.toQueue() == toQueue && binding.destination().equals(request.path("destination")));
    }

    private Stream<BindingInfo> from(Request request, String variable) {
        return all(request).filter(binding -> binding.source().equals(ExchangesApi.nameIn(request, variable)));
    }

    /** As in RabbitMQ, each queue is shown bound to the nameless exchange. */
    private Stream<BindingInfo> all(Request request) {
        return Stream.concat(
                gateway.list(request, Administration::queues)
                        .map(queue ->
                                new BindingInfo(queue.virtualHost(), "", queue.name(), true, queue.name(), Map.of())),
                gateway.list(request, Administration::bindings));
    }

    private static boolean isToQueue(Request request) {
        if (!request.path("kind").matches("[qe]")) {
            throw HttpError.notFound();
        }
        return request.path("kind").equals("q");
    }

    private static Document describe(BindingInfo binding) {
        return TopologyJson.of(binding).with("properties_key", TopologyJson.propertiesKey(binding));
    }
}
