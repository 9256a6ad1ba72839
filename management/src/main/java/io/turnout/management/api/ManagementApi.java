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
        BrokerGateway gateway = new BrokerGateway(engine, loop);
        new HealthApi(gateway, listeners).addTo(routes);
        new OverviewApi(gateway, listeners).addTo(routes);
        new ExchangesApi(gateway).addTo(routes);
        new QueuesApi(gateway).addTo(routes);
        new BindingsApi(gateway).addTo(routes);
        new MessagesApi(gateway).addTo(routes);
        new ConnectionsApi(gateway).addTo(routes);
        new VirtualHostsApi(gateway, accounts).addTo(routes);
        new UsersApi(accounts).addTo(routes);
        new PermissionsApi(gateway, accounts).addTo(routes);
        new DefinitionsApi(gateway, new Definitions(engine, loop, accounts)).addTo(routes);
        for (String feature : LACKED) {
            routes.any("/api/" + feature + "/{*rest}", Role.MANAGEMENT, request -> {
                throw new HttpError(501, "Turnout does not have RabbitMQ's " + feature);
            });
        }
    }
}
