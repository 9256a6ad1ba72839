package io.turnout.management.api;

import io.turnout.broker.spi.Counts;
import io.turnout.broker.spi.QueueInfo;
import io.turnout.management.json.Document;
import java.util.List;
import java.util.function.ToLongFunction;

/** Counters and depths under RabbitMQ's names. */
final class MessageStats {
    private MessageStats() {}

    static Document stats(Counts counts) {
        return Document.of("publish", counts.published())
                .with("deliver_get", counts.delivered())
                .with("redeliver", counts.redelivered())
                .with("ack", counts.acked());
    }

    static Document stats(List<QueueInfo> queues) {
        return stats(new Counts(
                sum(queues, queue -> queue.counts().published()),
                sum(queues, queue -> queue.counts().delivered()),
                sum(queues, queue -> queue.counts().redelivered()),
                sum(queues, queue -> queue.counts().acked())));
    }

    static Document depth(List<QueueInfo> queues) {
        long ready = sum(queues, QueueInfo::ready);
        long unacked = sum(queues, QueueInfo::unacked);
        return Document.of("messages", ready + unacked + sum(queues, QueueInfo::deadLetters))
                .with("messages_ready", ready)
                .with("messages_unacknowledged", unacked);
    }

    static long sum(List<QueueInfo> queues, ToLongFunction<QueueInfo> figure) {
        return queues.stream().mapToLong(figure).sum();
    }
}
