package io.turnout.management.console;

import static java.util.stream.Collectors.toMap;

import io.turnout.broker.spi.ConsumerInfo;
import io.turnout.broker.spi.QueueInfo;
import io.turnout.management.http.Visibility;
import io.turnout.management.metrics.ServerState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One virtual host's longest queues and slowest subscribers, with how many of each passed the filter. */
record Backlogs(long time, List<Row> queues, int queueCount, List<Subscriber> subscribers, int subscriberCount) {
    private static final int MOST_ROWS = 50;

    record Row(
            String name, List<String> traits, long ready, long unacked, int consumers, long arrived, long delivered) {}

    private record Reading(long time, List<QueueInfo> queues, List<ConsumerInfo> consumers) {}

    static Backlogs of(ServerState server, Query query) {
        String host = query.visibleHost();
        Predicate<String> filter = query.filter();
        Visibility visibility = Visibility.of(query.request().user());
        Reading reading = server.loop()
                .call(broker -> new Reading(
                        System.currentTimeMillis(),
                        broker.administration().queues(host),
                        broker.administration().consumers()));

        // A stream keeps what its consumers have read, so its length is no backlog of theirs.
        Map<String, Long> ready = reading.queues.stream()
                .collect(toMap(QueueInfo::name, queue -> queue.type().equals("stream") ? 0 : queue.ready()));
        List<QueueInfo> queues = reading.queues.stream()
                .filter(queue -> filter.test(queue.name()))
                .sorted(Comparator.comparingLong((QueueInfo queue) -> -queue.ready())
                        .thenComparing(QueueInfo::name))
                .toList();
        List<Subscriber> subscribers = Stream.concat(
                        reading.consumers.stream()
                                .filter(consumer -> consumer.virtualHost().equals(host))
                                .map(consumer ->
                                        Subscriber.of(consumer, ready.getOrDefault(consumer.queue(), 0L), visibility)),
                        server.access().subscriptions().stream()
                                .filter(subscription ->
                                        subscription.virtualHosts().contains(host))
                                .map(Subscriber::of))
                .filter(one -> filter.test(one.name()) || (one.queue() != null && filter.test(one.queue())))
                .sorted(Subscriber.SLOWEST_FIRST)
                .toList();
        return new Backlogs(
                reading.time,
                queues.stream().limit(MOST_ROWS).map(Backlogs::row).toList(),
                queues.size(),
                subscribers.stream().limit(MOST_ROWS).toList(),
                subscribers.size());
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
