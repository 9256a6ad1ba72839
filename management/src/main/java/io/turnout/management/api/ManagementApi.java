package io.turnout.management.api;

import io.turnout.engine.Engine;
import io.turnout.management.accounts.Accounts;
import io.turnout.management.definitions.Definitions;
import io.turnout.management.http.HttpError;
import io.turnout.management.http.Role;
import io.turnout.management.http.Routes;
import io.turnout.transport.common.BrokerLoop;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;

/** Adds the routes under {@code /api}, and {@code /health}. */
public final class ManagementApi {
    /** What RabbitMQ serves and Turnout lacks. */
    private static final List<String> LACKED = List.of(
            "policies",
            "operator-policies",
            "parameters",
            "global-parameters",
            "shovels",
            "federation-links",
            "vhost-limits",
            "user-limits",
            "feature-flags",
            "rebalance",
            "traces",
            "stream",
            "auth",
            "health/checks/certificate-expiration");

    private ManagementApi() {}

    /** Takes where the server listens, by the name of each protocol. */
    public static void addTo(
            Routes routes,
            Engine engine,
            BrokerLoop loop,
            Accounts accounts,
            Map<String, InetSocketAddress> listeners) {
        Desk desk = new Desk(engine, loop);
        new HealthApi(desk, listeners).addTo(routes);
        new OverviewApi(desk, listeners).addTo(routes);
        new ExchangesApi(desk).addTo(routes);
        new QueuesApi(desk).addTo(routes);
        new BindingsApi(desk).addTo(routes);
        new MessagesApi(desk).addTo(routes);
        new ConnectionsApi(desk).addTo(routes);
        new VirtualHostsApi(desk, accounts).addTo(routes);
        new UsersApi(accounts).addTo(routes);
        new PermissionsApi(desk, accounts).addTo(routes);
        new DefinitionsApi(desk, new Definitions(engine, loop, accounts)).addTo(routes);
        for (String feature : LACKED) {
            routes.any("/api/" + feature + "/{*rest}", Role.MANAGEMENT, request -> {
                throw new HttpError(501, "Turnout does not have RabbitMQ's " + feature);
            });
        }
    }
}
