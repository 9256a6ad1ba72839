package io.turnout.broker.internal.session;

import static io.turnout.broker.internal.model.Names.QUEUE;
import static io.turnout.broker.internal.model.Names.withoutLineEnds;
import static io.turnout.broker.spi.ReplyCode.NOT_FOUND;
import static io.turnout.broker.spi.ReplyCode.RESOURCE_LOCKED;

import io.turnout.broker.internal.queue.Queue;
import io.turnout.broker.spi.BrokerException;
import io.turnout.engine.Slice;
import org.jspecify.annotations.Nullable;

/** Finds the queues that one session names. An empty name stands for the one that it declared last. */
final class QueueLookup {
    private final BrokerClient client;
    private String last = "";

    QueueLookup(BrokerClient client) {
        this.client = client;
    }

    void onDeclared(Queue queue) {
        last = queue.name;
    }

    String name(String given) {
        if (given.isEmpty() && last.isEmpty()) {
            throw new BrokerException(NOT_FOUND, "no previously declared queue");
        }
        return given.isEmpty() ? last : withoutLineEnds(given);
    }

    /** Returns a binding's key, which is the last queue's name too if neither is given. */
    String keyFor(String queue, String key) {
        return queue.isEmpty() && key.isEmpty() ? last : key;
    }

    @Nullable
    Queue find(String name) {
        Queue queue = client.queues.find(Slice.of(name));
        if (queue != null && queue.owner != null && queue.owner != client) {
            throw locked(queue);
        }
        return queue;
    }

    Queue require(String name) {
        Queue queue = find(name);
        if (queue == null) {
            throw new BrokerException(NOT_FOUND, "no " + client.host.describe(QUEUE, name));
        }
        return queue;
    }

    Queue toRead(String given) {
        String name = name(given);
        client.access.checkRead(QUEUE, name);
        return require(name);
    }

    static BrokerException locked(Queue queue) {
        return new BrokerException(
                RESOURCE_LOCKED,
                "cannot obtain exclusive access to locked " + queue
                        + ": it belongs to another connection, or was declared with another exclusive flag");
    }
}
