package io.turnout.bus.embedded;

import io.turnout.bus.Message;
import io.turnout.bus.spi.Inbox;
import io.turnout.bus.spi.Threads;
import io.turnout.engine.Subscription;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One subscriber of a queue. As on a broker, what it has not handled when it closes goes back to the queue. */
final class QueueConsumer {
    private final Inbox<Message> inbox;
    private final Consumer<Message> requeue;
    private final Queue<Message> unhandled = new ConcurrentLinkedQueue<>();
    private volatile boolean closing;

    /** Only ever compared with the reader's own thread, so it needs no ordering. */
    private @Nullable Thread handling;

    QueueConsumer(Inbox<Message> inbox, Consumer<Message> requeue) {
        this.inbox = inbox;
        this.requeue = requeue;
    }

    void onMessage(Message message, boolean endOfBatch) {
        if (closing) {
            unhandled.add(message);
            return;
        }
        handling = Thread.currentThread();
        inbox.handleNow(message, endOfBatch);
        handling = null;
    }

    /** The engine discards the rest if a handler closes its own subscription, and lets no handler wait for it. */
    void close(Subscription subscription) {
        closing = true;
        if (!Thread.currentThread().equals(handling)) {
            finish(subscription);
        }
        Threads.POOL.execute(() -> finish(subscription));
    }

    private void finish(Subscription subscription) {
        subscription.close();
        for (Message message = unhandled.poll(); message != null; message = unhandled.poll()) {
            requeue.accept(message);
        }
    }
}
