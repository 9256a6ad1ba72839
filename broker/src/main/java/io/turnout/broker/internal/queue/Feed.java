package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Cursor;
import io.turnout.broker.internal.store.Message;
import org.jspecify.annotations.Nullable;

/** Finds a consumer's next message. */
public interface Feed {
    enum Outcome {
        DELIVERED,
        /** The consumer keeps its turn, as when a message was passed over or discarded, and there may be more. */
        SKIPPED,
        /** Nothing is left for this consumer. */
        EMPTY,
        /** The next message has yet to be written, synced or read back. */
        UNWRITTEN,
        /** The consumer cannot go on without a gap. */
        BROKEN
    }

    /** Takes from the front of the queue, which is what most consumers do. */
    Feed HEAD = link -> {
        long head = link.queue.contents.head();
        return head == Contents.NONE ? Outcome.EMPTY : serveEntry(link, head, null);
    };

    /** Takes one step for a consumer that is ready. */
    Outcome serve(Link link);

    default void close() {}

    /**
     * Delivers a ready entry. It is {@link Outcome#EMPTY} if the consumer's filter declines it and it stays in the
     * queue.
     *
     * @param finder the cursor that stands on it, or null if it is the queue's head
     */
    static Outcome serveEntry(Link link, long place, @Nullable Cursor finder) {
        if (place == Contents.NOT_YET) {
            return Outcome.UNWRITTEN;
        }
        Queue queue = link.queue;
        if (queue.expireIfDue(place)) {
            return Outcome.SKIPPED;
        }
        Message message =
                !queue.mayDeliver(place) ? null : finder == null ? queue.contents.load(place) : finder.load(place);
        if (message == null) {
            return Outcome.UNWRITTEN;
        }
        if (link.postpones(message)) {
            return Outcome.SKIPPED;
        }
        boolean redelivered = queue.contents.isRedelivered(place);
        boolean lost = message == Message.LOST;
        if (!lost && link.accepts(message, redelivered)) {
            queue.contents.take(place);
            link.consumer.deliver(link, message, place, redelivered);
            return Outcome.DELIVERED;
        }
        if (lost || link.consumer.options().dropsFiltered()) {
            queue.contents.take(place);
            queue.remove(place);
            return Outcome.SKIPPED;
        }
        return Outcome.EMPTY;
    }
}
