package io.turnout.management.metrics;

import io.turnout.broker.spi.Administration;
import io.turnout.broker.spi.Counts;
import io.turnout.broker.spi.MemoryBudget;
import io.turnout.broker.spi.QueueInfo;
import io.turnout.broker.spi.Totals;
import io.turnout.engine.spi.SubscriptionStatus;
import io.turnout.management.metrics.ServerState.JournalStatus;
import io.turnout.management.scan.Orders;
import io.turnout.management.scan.TopN;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Names Turnout's metrics, and reads each from the counter that is kept anyway. */
final class ServerMeters {
    private static final int MOST_QUEUES = 200;

    /** Ties go by name, so that the same idle queues are chosen at every scrape. */
    private static final Comparator<QueueInfo> LONGEST_FIRST = Comparator.comparingLong(
                    (QueueInfo queue) -> -(queue.ready() + queue.unacked()))
            .thenComparing(Orders.QUEUES);

    private ServerMeters() {}

    static void read(ServerState server, Meters meters) {
        Totals totals = server.scanner().totals();
        meters.counter("events", "Events taken by the engine, from any interface", server.events());
        messages(meters, totals);
        health(meters, totals);
        accounts(meters, server.loop().memory());
        subscriptions(meters, server.access().subscriptions());
        queues(meters, server.scanner().in(server.virtualHosts(), Administration::queues), totals.queues());
        JournalStatus journal = server.journalStatus();
        if (journal != null) {
            meters.gauge("journal.size.bytes", "Size of what the journal keeps", journal.bytes());
            meters.gauge("journal.files", "Files of the journal", journal.files());
            meters.gauge("journal.events", "Events that the journal keeps", journal.events());
            meters.gauge("journal.unsynced.events", "Events not yet known to be on disk", journal.unsynced());
            meters.flag("journal.failed", "1 if the journal has stopped for good", totals.journalFailed());
        }
    }

    private static void messages(Meters meters, Totals totals) {
        Counts counts = totals.counts();
        meters.counter("messages.published", "Messages published by network clients", counts.published());
        meters.counter("messages.unroutable", "Those of them that had nowhere to go", totals.unroutable());
        meters.counter("messages.refused", "Times that a full queue has refused a message", totals.refused());
        meters.counter(
                "dead.letters.dropped",
                "Dead letters that had nowhere to go, or were refused",
                totals.droppedDeadLetters());
        meters.gauge("dead.letters.waiting", "At-least-once dead letters that wait for a target", totals.deadLetters());
        meters.counter("messages.delivered", "Deliveries to network clients", counts.delivered());
        meters.counter("messages.redelivered", "Deliveries that were repeats", counts.redelivered());
        meters.counter("messages.acked", "Deliveries that were acknowledged", counts.acked());
        meters.gauge("messages.ready", "Messages waiting in queues", totals.ready());
        meters.gauge("messages.unacked", "Deliveries not yet acknowledged", totals.unacked());
    }

    private static void health(Meters meters, Totals totals) {
        meters.gauge("queues", "Queues", totals.queues());
        meters.gauge("consumers", "Consumers of queues", totals.consumers());
        meters.gauge("channels", "Open channels", totals.channels());
        meters.gauge("connections", "Logged-in connections", totals.connections());
        meters.gauge("connections.blocked", "Connections blocked from publishing", totals.blockedConnections());
        meters.flag("blocked", "1 while memory or disk is short, which blocks publishers", totals.shortage() != null);
        meters.gauge("memory.used.bytes", "Memory that queued messages take", totals.memoryBytes());
        meters.gauge("memory.limit.bytes", "Memory past which publishers are blocked", totals.memoryLimitBytes());
    }

    private static void accounts(Meters meters, MemoryBudget memory) {
        for (MemoryBudget.Account account : memory.accounts()) {
            Meters own = meters.with("account", account.name());
            own.gauge("memory.account.used.bytes", "Memory that one kind of thing takes", account.usedBytes());
            own.gauge("memory.account.limit.bytes", "Memory that it may take, beside the others", account.limitBytes());
        }
    }

    private static void subscriptions(Meters meters, List<SubscriptionStatus> all) {
        meters.gauge("subscriptions", "In-process subscriptions", all.size());
        meters.gauge(
                "subscriptions.longest.backlog",
                "Events waiting for the in-process subscription that is furthest behind",
                all.stream().mapToLong(SubscriptionStatus::backlog).max().orElse(0));
    }

    /** Exclusive queues come and go under ever new names, each of which Prometheus would keep as a series. */
    private static void queues(Meters meters, Stream<QueueInfo> all, int count) {
        List<QueueInfo> chosen = TopN.of(
                        all.filter(queue -> queue.owner() == null && !queue.autoDelete()), MOST_QUEUES, LONGEST_FIRST)
                .items();
        meters.gauge("queues.unlisted", "Queues that have no series of their own", Math.max(0, count - chosen.size()));
        for (QueueInfo queue : chosen) {
            Meters own = meters.with("vhost", queue.virtualHost(), "queue", queue.name());
            own.gauge("queue.ready", "Messages waiting in the queue", queue.ready());
            own.gauge("queue.unacked", "The queue's deliveries not yet acknowledged", queue.unacked());
            own.gauge("queue.consumers", "The queue's consumers", queue.consumers());
            own.counter(
                    "queue.arrived",
                    "Messages that came to the queue",
                    queue.counts().published());
            own.counter(
                    "queue.delivered",
                    "Deliveries from the queue",
                    queue.counts().delivered());
        }
    }
}
