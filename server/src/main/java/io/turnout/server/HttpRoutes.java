package io.turnout.server;

import io.turnout.management.api.ManagementApi;
import io.turnout.management.console.Console;
import io.turnout.management.http.Role;
import io.turnout.management.http.Routes;
import io.turnout.management.metrics.Scrape;
import io.turnout.management.metrics.ServerState;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.Map;

/** All that the HTTP listener serves. It is put together at the first request, so it adds nothing to a server's start. */
final class HttpRoutes {
    private HttpRoutes() {}

    static Routes of(TurnoutServer server, long sequenceAtStart) {
        Routes routes = new Routes();
        Map<String, InetSocketAddress> listeners = new LinkedHashMap<>();
        server.addresses().forEach((endpoint, address) -> listeners.put(endpoint.protocolName(), address));
        ManagementApi.addTo(routes, server.engine(), server.loop(), server.accounts(), listeners);
        ServerState state =
                new ServerState(server.engine(), server.journal().orElse(null), server.loop(), sequenceAtStart);
        new Console(state, server.accounts().users()).addTo(routes);
        return routes.get("/metrics", Role.MONITORING, request -> Scrape.of(state));
    }
}
