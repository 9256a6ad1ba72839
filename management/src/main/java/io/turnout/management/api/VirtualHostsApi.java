package io.turnout.management.api;

import io.turnout.broker.Permissions;
import io.turnout.management.accounts.Accounts;
import io.turnout.management.accounts.AccountsReader;
import io.turnout.management.accounts.AccountsWriter;
import io.turnout.management.accounts.HostEntry;
import io.turnout.management.accounts.Roster;
import io.turnout.management.definitions.UserSession;
import io.turnout.management.http.Request;
import io.turnout.management.http.Response;
import io.turnout.management.http.Role;
import io.turnout.management.http.Routes;
import io.turnout.management.json.Document;
import io.turnout.management.scan.QueueTotals;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lists, makes and deletes virtual hosts. */
record VirtualHostsApi(BrokerGateway gateway, Accounts accounts) {
    private static final String ONE = "/api/vhosts/{vhost}";

    void addTo(Routes routes) {
        routes.get(
                        "/api/vhosts",
                        Role.MANAGEMENT,
                        request -> Listing.of(
                                request, gateway.hosts(request).stream().map(this::describe)))
                .get(
                        ONE,
                        Role.ADMINISTRATOR,
                        request -> Listing.one(request, Optional.of(describe(gateway.existingHost(request)))))
                .put(ONE, Role.ADMINISTRATOR, this::put)
                .delete(ONE, Role.ADMINISTRATOR, this::delete);
    }

    /** As in RabbitMQ, whoever makes a virtual host may do everything in it. */
    private Response put(Request request) throws IOException {
        HostEntry host = AccountsReader.host(request.path(BrokerGateway.VHOST), request.json());
        return accounts.change(roster -> {
            boolean existed = gateway.allHosts().contains(host.name());
            roster.putHost(host);
            roster.find(request.user().name())
                    .filter(maker -> !existed
                            && maker.permissionsIn(host.name()) == null
                            && roster.sourceOf(maker.name()) != Roster.Source.CONFIG)
                    .ifPresent(maker -> roster.put(maker.with(host.name(), Permissions.ALL)));
            return BrokerGateway.createdUnless(existed);
        });
    }

    /** The queues' records come first in the log, since after a crash any that were left would bring their virtual host back. */
    private Response delete(Request request) throws IOException {
        Response deleted = accounts.change(roster -> {
            String name = gateway.existingHost(request);
            roster.removeHost(name);
            gateway.read(broker -> {
                broker.deleteVirtualHost(name);
                return name;
            });
            UserSession.awaitDeletions(gateway.loop());
            return Response.empty(204);
        });
        UserSession.awaitSync(gateway.loop());
        return deleted;
    }

    private Document describe(String name) {
        Roster roster = accounts.roster();
        Optional<HostEntry> entry = roster.findHost(name);
        QueueTotals queues = QueueTotals.of(gateway.scanner().all(broker -> broker.queues(name)));
        return AccountsWriter.host(roster, name)
                .with("description", entry.map(HostEntry::description).orElse(""))
                .with("tags", entry.map(HostEntry::tags).orElse(List.of()))
                .with("tracing", false)
                .with("cluster_state", Map.of(BrokerGateway.NODE, "running"))
                .withAll(MessageStats.depth(queues))
                .with("message_stats", MessageStats.stats(queues.counts()));
    }
}
