package io.turnout.broker.internal;

import io.turnout.broker.spi.Consumer;
import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.broker.spi.Receiver;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A consumer: its limit, and its link to each queue that it takes from. */
final class QueueConsumer implements Consumer {
    final BrokerSession session;
    final BrokerClient client;
    final Deliveries deliveries;
    final ConsumerOptions options;
    final Receiver receiver;
    final boolean noAck;
    final int priority;

    private final @Nullable Predicate<String> queueNames;
    private final List<Link> links = new ArrayList<>(1);
    private final Parking overPrefetch = new Parking();
    private final int id;
    private final long timeoutMillis;
    int prefetch;
    int unsettled;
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
        id = deliveries.register(this);
    }

    void attach(Queue queue, Feed feed) {
        Link link = new Link(this, queue, feed);
        links.add(link);
        queue.consumers.add(link);
    }

    /** Takes from this queue too, if it is one of those that this consumer asked for. */
    void offer(Queue queue) {
        if (queueNames != null
                && queue.owner == null
                && !queue.settings.stream
                && !queue.settings.autoDelete
                && queue.consumers.admits(false)
                && client.access.mayRead(queue.name)
                && queueNames.test(queue.name)) {
            attach(queue, Feeds.live(options));
        }
    }

    boolean isReady() {
        return canWrite() && (noAck || (unsettled < prefetch && deliveries.hasRoom(prefetch != Integer.MAX_VALUE)));
    }

    /** Keeps a link until what made this consumer unready is gone. */
    void park(Link link) {
        if (!canWrite()) {
            client.unwritable.add(link);
        } else if (unsettled >= prefetch) {
            overPrefetch.add(link);
        } else {
            deliveries.overPrefetch.add(link);
        }
    }

    private boolean canWrite() {
        return session.isOpen() && client.isWritable();
    }

    /** Numbers a delivery, and notes it if it must be settled. */
    long takeTag(Queue queue, long place) {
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
        if (!cancelled) {
            session.core.catchUp();
            detach();
        }
    }

    void cancelByBroker() {
        detach();
        if (session.isOpen()) {
            receiver.onCancelled();
        }
    }

    void onQueueDeleted(Link link) {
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
            client.host.matchingConsumers.remove(this);
        }
        List<Link> all = List.copyOf(links);
        links.clear();
        for (Link link : all) {
            link.queue.consumers.remove(link);
        }
        unregisterIfDone();
    }

    private void unregisterIfDone() {
        if (cancelled && unsettled == 0) {
            deliveries.unregister(id);
        }
    }
}
