package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.store.Message;
import io.turnout.broker.spi.Delivery;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One consumer on one queue. */
public final class Link {

    public final Subscriber consumer;
    public final Queue queue;
    Feed feed;

    public final Envelope envelope;
    private final @Nullable Predicate<Delivery> filter;

    private boolean closed;

    public Link(Subscriber consumer, Queue queue, Feed feed) {
        this.consumer = consumer;
        this.queue = queue;
        this.feed = feed;
        envelope = new Envelope(queue);
        filter = consumer.options().filter();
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
        return consumer.postpones(message.properties.length() + message.body.length());
    }

    boolean accepts(Message message, boolean redelivered) {
        try {
            return filter == null || filter.test(envelope.wrap(message, 0, redelivered));
        } catch (RuntimeException e) {
            consumer.fail(e);
            return false;
        }
    }

    /** Tells whether messages come from the journal's history, and not yet from the queue. */
    public boolean isReplaying() {
        return feed instanceof ReplayFeed;
    }
}
