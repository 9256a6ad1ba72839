package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.spi.ConsumerOptions;

/** A consumer, as its queues see it. */
public interface Subscriber {
    ConsumerOptions options();

    int priority();

    /** Tells whether it can take a message now. */
    boolean isReady();

    /** Keeps a link that was found unready, and activates it when the obstacle is gone. */
    void block(Link link);

    /** Tells whether a message of this size must wait, which makes this consumer unready. */
    boolean postpones(int bytes);

    /** Delivers a held entry, or with {@link Contents#NONE} a message that the queue does not hold. */
    void deliver(Link link, Message message, long place, boolean redelivered);

    void deliverFromStream(Link link, Message message, long offset);

    /** Tells of a new queue, which a consumer of several may want to take from. */
    void offer(Queue queue);

    void onQueueDeleted(Link link);

    /** Ends a consumer that cannot go on without a gap. */
    void cancelByBroker();

    /** Drops the connection of a consumer whose filter threw. */
    void fail(Throwable cause);
}
