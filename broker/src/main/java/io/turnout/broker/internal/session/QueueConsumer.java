package io.turnout.broker.internal.session;

import io.turnout.broker.internal.queue.BlockedLinks;
import io.turnout.broker.internal.queue.Envelope;
import io.turnout.broker.internal.queue.Feed;
import io.turnout.broker.internal.queue.Feeds;
import io.turnout.broker.internal.queue.Link;
import io.turnout.broker.internal.queue.Queue;
import io.turnout.broker.internal.queue.StreamOffset;
import io.turnout.broker.internal.queue.Subscriber;
import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.spi.Consumer;
import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.broker.spi.Receiver;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A consumer: its limit, and its link to each queue that it takes from. */
public final class QueueConsumer implements Consumer, Subscriber {
    /** Stands for no {@code x-stream-offset} header. */
    private static final long NO_OFFSET = -1;

    public final BrokerSession session;
    final BrokerClient client;
    final Deliveries deliveries;
    public final ConsumerOptions options;
    public final Receiver receiver;
    public final boolean noAck;

    private final @Nullable Predicate<String> queueNames;
    private final List<Link> links = new ArrayList<>(1);
    private final BlockedLinks overPrefetch = new BlockedLinks();
    private final int id;
    private final int priority;
    private final long timeoutMillis;
    private final boolean showsSequence;
    public int prefetch;
    public int unsettled;
    int heapBytes;
    private boolean cancelled;

    /** A consumer of one queue has no test for names. */
    QueueConsumer(
            BrokerSession session,
            ConsumerSettings settings,
            Receiver receiver,
            @Nullable Predicate<String> queueNames) {
        this.session = session;
        client = session.client;
        deliveries = session.deliveries;
        options = settings.options();
        priority = settings.priority();
        timeoutMillis = settings.timeoutMillis();
        this.receiver = receiver;
        this.queueNames = queueNames;
        noAck = options.noAck();
        showsSequence = options.arguments().containsKey(StreamOffset.ARGUMENT);
        id = deliveries.register(this);
    }

    /** Returns the consumer of a link, since sessions make all of them. */
    public static QueueConsumer of(Link link) {
        return (QueueConsumer) link.consumer;
    }

    @Override
    public ConsumerOptions options() {
        return options;
    }

    @Override
    public int priority() {
        return priority;
    }

    @Override
    public boolean postpones(int bytes) {
        return client.postpones(bytes);
    }

    @Override
    public void fail(Throwable cause) {
        client.fail(cause);
    }

    @Override
    public void deliver(Link link, Message message, long place, boolean redelivered) {
        if (!redelivered && !link.isReplaying()) {
            deliveries.onFirstDelivery(message);
        }
        send(link, message, place, redelivered, showsSequence ? message.sequence : NO_OFFSET);
    }

    @Override
    public void deliverFromStream(Link link, Message message, long offset) {
        send(link, message, Contents.NONE, false, offset);
    }

    void attach(Queue queue, Feed feed) {
        Link link = new Link(this, queue, feed);
        links.add(link);
        queue.consumers.add(link);
    }

    @Override
    public void offer(Queue queue) {
        if (queueNames != null
                && !cancelled
                && !queue.isDeleted()
                && queue.owner == null
                && !queue.settings.stream
                && !queue.settings.autoDelete
                && queue.consumers.admits(false)
                && client.access.mayRead(queue.name)
                && queueNames.test(queue.name)) {
            attach(queue, Feeds.live(options));
        }
    }

    @Override
    public boolean isReady() {
        return canWrite() && (noAck || (unsettled < prefetch && deliveries.admitsDelivery()));
    }

    @Override
    public void block(Link link) {
        if (!canWrite()) {
            client.unwritable.add(link);
        } else if (unsettled >= prefetch) {
            overPrefetch.add(link);
        } else {
            deliveries.block(link);
        }
    }

    private boolean canWrite() {
        return session.isOpen() && client.isWritable();
    }

    /** Numbers a delivery, and notes it if it must be settled. */
    private long takeTag(Queue queue, long place) {
        if (noAck) {
            return deliveries.nextTag();
        }
        unsettled++;
        return deliveries.add(queue, place, id, timeoutMillis);
    }

    void onSettled() {
        if (--unsettled < prefetch) {
            overPrefetch.release();
        }
        unregisterIfDone();
    }

    @Override
    public void setPrefetch(int count) {
        prefetch = count > 0 ? count : Integer.MAX_VALUE;
        overPrefetch.release();
        deliveries.overPrefetch.release();
    }

    @Override
    public void cancel() {
        detach();
    }

    @Override
    public void cancelByBroker() {
        detach();
        if (session.isOpen()) {
            receiver.onCancelled();
        }
    }

    @Override
    public void onQueueDeleted(Link link) {
        links.remove(link);
        if (queueNames == null && !cancelled) {
            cancelByBroker();
        }
    }

    void detach() {
        if (cancelled) {
            return;
        }
        cancelled = true;
        session.onCancelled(this);
        if (queueNames != null) {
            client.queues.removeMatching(this);
        }
        List<Link> all = List.copyOf(links);
        links.clear();
        for (Link link : all) {
            link.queue.consumers.remove(link);
        }
        unregisterIfDone();
    }

    private void send(Link link, Message message, long place, boolean redelivered, long offset) {
        Queue queue = link.queue;
        Envelope envelope = link.envelope.wrap(message, takeTag(queue, place), redelivered);
        if (!noAck && place != Contents.NONE) {
            queue.unacked++;
        }
        try {
            deliveries.onDelivery(queue, place, envelope);
            if (offset != NO_OFFSET) {
                deliveries.addHeader(envelope, StreamOffset.ARGUMENT, offset);
            }
            receiver.onDelivery(envelope);
        } catch (RuntimeException e) {
            // The message's other queues must still get it, and this socket may hold half a frame.
            client.fail(e);
        }
        if (noAck && place != Contents.NONE) {
            queue.remove(place);
        }
    }

    private void unregisterIfDone() {
        if (cancelled && unsettled == 0) {
            deliveries.unregister(id);
        }
    }
}
