package io.turnout.management.console;

import io.turnout.broker.spi.QueueInfo;
import io.turnout.management.http.Visibility;
import io.turnout.management.metrics.ServerState;
import io.turnout.management.scan.TopN;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One virtual host's longest queues and slowest subscribers, with how many of each passed the filter. */
record Backlogs(long time, List<Row> queues, int queueCount, List<Subscriber> subscribers, int subscriberCount) {
    private static final int MOST_ROWS = 50;

    record Row(
            String name, List<String> traits, long ready, long unacked, int consumers, long arrived, long delivered) {}

    static Backlogs of(ServerState server, Query query) {
        String host = query.visibleHost();
        Predicate<String> filter = query.filter();
        Visibility visibility = Visibility.of(query.request().user());
        long time = System.currentTimeMillis();
        TopN<QueueInfo> queues = TopN.of(
                server.scanner().all(broker -> broker.queues(host)).filter(queue -> filter.test(queue.name())),
                MOST_ROWS,
                Comparator.comparingLong((QueueInfo queue) -> -queue.ready()).thenComparing(QueueInfo::name));
        Stream<Subscriber> all = Stream.concat(
                server.scanner()
                        .all(broker -> broker.consumers(host))
                        .map(consumer -> Subscriber.of(consumer, visibility)),
                server.access().subscriptions().stream()
                        .filter(subscription -> subscription.virtualHosts().contains(host))
                        .map(Subscriber::of));
        TopN<Subscriber> subscribers = TopN.of(
                all.filter(one -> filter.test(one.name()) || (one.queue() != null && filter.test(one.queue()))),
                MOST_ROWS,
                Subscriber.SLOWEST_FIRST);
        return new Backlogs(
                time,
                queues.items().stream().map(Backlogs::row).toList(),
                queues.count(),
                subscribers.items(),
                subscribers.count());
    }

    private static Row row(QueueInfo queue) {
        List<String> traits = new ArrayList<>(List.of(queue.type()));
        if (queue.owner() != null) {
            traits.add("exclusive");
        } else if (queue.autoDelete()) {
            traits.add("auto-delete");
        } else if (queue.durable()) {
            traits.add("durable");
        }
        return new Row(
                queue.name(),
                traits,
                queue.ready(),
                queue.unacked(),
                queue.consumers(),
                queue.counts().published(),
                queue.counts().delivered());
    }
}
