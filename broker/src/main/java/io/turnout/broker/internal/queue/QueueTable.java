package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.loop.Quota;
import io.turnout.broker.internal.loop.Work;
import io.turnout.broker.internal.model.HeapSizes;
import io.turnout.broker.internal.model.Host;
import io.turnout.broker.internal.model.Name;
import io.turnout.broker.internal.model.QueueSettings;
import io.turnout.broker.internal.store.Contents;
import io.turnout.engine.Slice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The queues of one virtual host, by name. */
public final class QueueTable {
    private static final int OFFER_STEPS = 8;

    public final Host host;

    private final Queues factory;
    private final Quota quota;
    /** Concurrent only so that a listing can keep its iterator from one turn to the next. */
    private final Map<Name, Queue> queues = new ConcurrentHashMap<>();

    private final Name probe = Name.probe();
    /** The consumers that take from every queue whose name suits them. */
    private final List<Subscriber> matching = new ArrayList<>();

    QueueTable(Host host, Queues factory, Quota quota) {
        this.host = host;
        this.factory = factory;
        this.quota = quota;
    }

    public Collection<Queue> all() {
        return queues.values();
    }

    public @Nullable Queue find(Slice name) {
        return queues.get(probe.wrap(name));
    }

    /** Makes a queue, if the limit allows. One that has an owner is exclusive. */
    public Queue create(String name, QueueSettings settings, @Nullable QueueOwner owner) {
        quota.checkRoomFor(HeapSizes.ofQueue(name, settings.arguments));
        return add(factory.create(this, name, settings, owner));
    }

    /** Makes a queue around the entries that the journal held for it. */
    public Queue restore(String name, QueueSettings settings, Contents contents) {
        return add(factory.assemble(this, name, settings, null, contents));
    }

    /** Offers a consumer every queue that is made from now on, and returns the work of offering it those that exist. */
    public Work addMatching(Subscriber consumer) {
        matching.add(consumer);
        Iterator<Queue> existing = new ArrayList<>(all()).iterator();
        return slice -> {
            while (existing.hasNext() && slice.take(OFFER_STEPS)) {
                consumer.offer(existing.next());
            }
            return existing.hasNext();
        };
    }

    public void removeMatching(Subscriber consumer) {
        matching.remove(consumer);
    }

    void remove(Queue queue) {
        queues.remove(queue.key);
        quota.remove(HeapSizes.ofQueue(queue.name, queue.settings.arguments));
        host.remove(queue);
    }

    private Queue add(Queue queue) {
        queues.put(queue.key, queue);
        quota.add(HeapSizes.ofQueue(queue.name, queue.settings.arguments));
        for (Subscriber consumer : matching) {
            consumer.offer(queue);
        }
        return queue;
    }
}
