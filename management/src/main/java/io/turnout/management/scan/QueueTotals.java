package io.turnout.management.scan;

import io.turnout.broker.spi.Counts;
import io.turnout.broker.spi.QueueInfo;
import java.util.stream.Stream;

/** The sums over some queues. */
public record QueueTotals(int queues, int consumers, long ready, long unacked, long deadLetters, Counts counts) {
    private static final QueueTotals NONE = new QueueTotals(0, 0, 0, 0, 0, new Counts(0, 0, 0, 0));

    public static QueueTotals of(Stream<QueueInfo> queues) {
        return queues.map(QueueTotals::of).reduce(NONE, QueueTotals::plus);
    }

    public static QueueTotals of(QueueInfo queue) {
        return new QueueTotals(
                1, queue.consumers(), queue.ready(), queue.unacked(), queue.deadLetters(), queue.counts());
    }

    private QueueTotals plus(QueueTotals other) {
        return new QueueTotals(
                queues + other.queues,
                consumers + other.consumers,
                ready + other.ready,
                unacked + other.unacked,
                deadLetters + other.deadLetters,
                new Counts(
                        counts.published() + other.counts.published(),
                        counts.delivered() + other.counts.delivered(),
                        counts.redelivered() + other.counts.redelivered(),
                        counts.acked() + other.counts.acked()));
    }
}
