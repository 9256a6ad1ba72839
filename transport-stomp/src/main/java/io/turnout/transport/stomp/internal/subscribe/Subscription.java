package io.turnout.transport.stomp.internal.subscribe;

import io.turnout.broker.spi.Consumer;
import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.Receiver;
import io.turnout.transport.stomp.internal.frame.Replies;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One SUBSCRIBE: the consumers that feed it, and the frames that they become. */
final class Subscription implements Receiver {
    private static final int OWN_BYTES = 100;

    private final String destination;
    private final MessageWriter writer;
    private final MessageWriter.Template template;
    private final Replies replies;
    private final List<Consumer> consumers = new ArrayList<>(1);

    /** The queue that keeps a topic's messages while the subscriber is away, if there is one. */
    @Nullable
    String durableQueue;

    Subscription(String destination, MessageWriter writer, MessageWriter.Template template, Replies replies) {
        this.destination = destination;
        this.writer = writer;
        this.template = template;
        this.replies = replies;
    }

    /** The broker counts its consumers, but not these texts, nor their copies in its key and its second template. */
    int heapBytes() {
        return OWN_BYTES + 4 * (destination.length() + template.fresh().length());
    }

    boolean isTemporary() {
        return destination.startsWith("/temp-");
    }

    void add(Consumer consumer) {
        consumers.add(consumer);
    }

    void cancel() {
        consumers.forEach(Consumer::cancel);
    }

    @Override
    public void onDelivery(Delivery delivery) {
        writer.write(template, delivery);
    }

    @Override
    public String tag() {
        return destination;
    }

    @Override
    public void onCancelled() {
        replies.failNow("the server ended the subscription to '" + destination + "', whose queue or history is gone");
    }
}
