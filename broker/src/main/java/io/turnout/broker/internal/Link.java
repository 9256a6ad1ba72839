package io.turnout.broker.internal;

import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.spi.Delivery;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One consumer on one queue. */
final class Link {
    /** Stands for no {@code x-stream-offset} header. */
    private static final long NO_OFFSET = -1;

    final QueueConsumer consumer;
    final Queue queue;
    Feed feed;

    private final Envelope envelope;
    private final @Nullable Predicate<Delivery> filter;
    private final boolean showsSequence;
    private boolean closed;

    Link(QueueConsumer consumer, Queue queue, Feed feed) {
        this.consumer = consumer;
        this.queue = queue;
        this.feed = feed;
        envelope = new Envelope(queue);
        filter = consumer.options.filter();
        showsSequence = consumer.options.arguments().containsKey(StreamOffset.ARGUMENT);
    }

    boolean isClosed() {
        return closed;
    }

    void close() {
        if (!closed) {
            closed = true;
            feed.close();
        }
    }

    /** Tells whether the message is too large for the consumer just now, which makes the consumer unready. */
    boolean postpones(Message message) {
        return consumer.client.postpones(message.properties.length() + message.body.length());
    }

    boolean accepts(Message message, boolean redelivered) {
        try {
            return filter == null || filter.test(envelope.wrap(message, 0, redelivered));
        } catch (RuntimeException e) {
            consumer.client.fail(e);
            return false;
        }
    }

    /** Delivers a held entry, or with {@link Contents#NONE} a message that the queue does not hold. */
    void deliver(Message message, long place, boolean redelivered) {
        if (!redelivered && !(feed instanceof ReplayFeed)) {
            queue.core.latencies.onDelivery(message.recordedTimeNanos);
        }
        send(message, place, redelivered, showsSequence ? message.sequence : NO_OFFSET);
    }

    void deliverFromStream(Message message, long offset) {
        send(message, Contents.NONE, false, offset);
    }

    private void send(Message message, long place, boolean redelivered, long offset) {
        envelope.wrap(message, consumer.takeTag(queue, place), redelivered);
        Tally.onDelivered(queue, consumer.deliveries, redelivered);
        if (!consumer.noAck && place != Contents.NONE) {
            queue.unacked++;
        }
        try {
            if (offset != NO_OFFSET) {
                envelope.stamp(queue.core.stamper, StreamOffset.ARGUMENT, offset);
            } else {
                envelope.stampReturns(queue, place);
            }
            consumer.receiver.onDelivery(envelope);
        } catch (RuntimeException | OutOfMemoryError e) {
            // The message's other queues must still get it, and this socket may hold half a frame.
            consumer.client.fail(e);
        }
        if (consumer.noAck && place != Contents.NONE) {
            queue.remove(place);
        }
    }
}
