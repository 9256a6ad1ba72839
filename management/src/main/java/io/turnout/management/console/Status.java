package io.turnout.management.console;

import io.turnout.broker.User;
import io.turnout.broker.spi.Administration;
import io.turnout.broker.spi.ExchangeInfo;
import io.turnout.broker.spi.Totals;
import io.turnout.engine.spi.SubscriptionStatus;
import io.turnout.management.http.Role;
import io.turnout.management.http.Visibility;
import io.turnout.management.metrics.Latencies.Percentiles;
import io.turnout.management.metrics.ServerState;
import io.turnout.management.metrics.ServerState.JournalStatus;
import io.turnout.management.scan.QueueTotals;
import io.turnout.management.scan.Scanner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The numbers behind the overview. The browser makes rates of the counters. */
record Status(
        long time,
        long published,
        long delivered,
        long acked,
        long ready,
        long unacked,
        long queues,
        long consumers,
        long connections,
        @Nullable String alarm,
        @Nullable Percentiles latency,
        @Nullable JournalStatus journal) {

    static Status of(ServerState server, User user) {
        return Role.MONITORING.isHeldBy(user) ? ofServer(server) : ofOwnHosts(server, Visibility.of(user));
    }

    private static Status ofServer(ServerState server) {
        Totals totals = server.scanner().totals();
        long time = System.currentTimeMillis();
        long events = server.events();
        long inProcess = server.access().subscriptions().stream()
                .mapToLong(SubscriptionStatus::delivered)
                .sum();
        return new Status(
                time,
                events,
                totals.counts().delivered() + inProcess,
                totals.counts().acked(),
                totals.ready(),
                totals.unacked(),
                totals.queues(),
                totals.consumers(),
                totals.connections(),
                alarm(totals),
                server.latencies().recent(),
                server.journalStatus());
    }

    /** Latency and the journal are the whole server's, so they are left out. */
    private static Status ofOwnHosts(ServerState server, Visibility visibility) {
        Scanner scanner = server.scanner();
        List<String> hosts =
                server.virtualHosts().stream().filter(visibility::sees).toList();
        QueueTotals queues = QueueTotals.of(scanner.in(hosts, Administration::queues));
        return new Status(
                System.currentTimeMillis(),
                scanner.in(hosts, Administration::exchanges)
                        .mapToLong(ExchangeInfo::published)
                        .sum(),
                queues.counts().delivered(),
                queues.counts().acked(),
                queues.ready(),
                queues.unacked(),
                queues.queues(),
                queues.consumers(),
                scanner.all(Administration::connections)
                        .filter(connection -> visibility.seesConnectionsOf(connection.user()))
                        .count(),
                alarm(scanner.totals()),
                null,
                null);
    }

    private static @Nullable String alarm(Totals totals) {
        if (totals.journalFailed()) {
            return "The journal has failed, and nothing more can be recorded. The server's log has the cause.";
        }
        return totals.shortage() == null ? null : "Publishers are blocked: " + totals.shortage() + ".";
    }
}
