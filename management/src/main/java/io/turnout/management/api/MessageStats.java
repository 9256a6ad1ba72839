package io.turnout.management.api;

import io.turnout.broker.spi.Counts;
import io.turnout.management.json.Document;
import io.turnout.management.scan.QueueTotals;

/** Counters and depths under RabbitMQ's names. */
final class MessageStats {
    private MessageStats() {}

    static Document stats(Counts counts) {
        return Document.of("publish", counts.published())
                .with("deliver_get", counts.delivered())
                .with("redeliver", counts.redelivered())
                .with("ack", counts.acked());
    }

    static Document depth(QueueTotals queues) {
        return Document.of("messages", queues.ready() + queues.unacked() + queues.deadLetters())
                .with("messages_ready", queues.ready())
                .with("messages_unacknowledged", queues.unacked());
    }
}
