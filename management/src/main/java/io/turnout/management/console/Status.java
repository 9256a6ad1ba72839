package io.turnout.management.console;

import io.turnout.broker.User;
import io.turnout.broker.spi.Administration;
import io.turnout.broker.spi.ExchangeInfo;
import io.turnout.broker.spi.QueueInfo;
import io.turnout.broker.spi.Totals;
import io.turnout.engine.spi.SubscriptionStatus;
import io.turnout.management.http.Role;
import io.turnout.management.http.Visibility;
import io.turnout.management.metrics.Latencies.Percentiles;
import io.turnout.management.metrics.ServerState;
import io.turnout.management.metrics.ServerState.JournalStatus;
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
        Totals totals = server.totals();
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
        return server.loop().call(broker -> {
            Administration all = broker.administration();
            List<String> hosts =
                    broker.virtualHosts().stream().filter(visibility::sees).toList();
            List<QueueInfo> queues =
                    hosts.stream().flatMap(host -> all.queues(host).stream()).toList();
            return new Status(
                    System.currentTimeMillis(),
                    hosts.stream()
                            .flatMap(host -> all.exchanges(host).stream())
                            .mapToLong(ExchangeInfo::published)
                            .sum(),
                    queues.stream()
                            .mapToLong(queue -> queue.counts().delivered())
                            .sum(),
                    queues.stream().mapToLong(queue -> queue.counts().acked()).sum(),
                    queues.stream().mapToLong(QueueInfo::ready).sum(),
                    queues.stream().mapToLong(QueueInfo::unacked).sum(),
                    queues.size(),
                    queues.stream().mapToLong(QueueInfo::consumers).sum(),
                    all.connections().stream()
                            .filter(connection -> visibility.seesConnectionsOf(connection.user()))
                            .count(),
                    alarm(all.totals()),
                    null,
                    null);
        });
    }

    private static @Nullable String alarm(Totals totals) {
        if (totals.journalFailed()) {
            return "The journal has failed, and nothing more can be recorded. The server's log has the cause.";
        }
        return totals.shortage() == null ? null : "Publishers are blocked: " + totals.shortage() + ".";
    }
}
