package io.turnout.engine.internal.publish;

import io.turnout.engine.Batch;
import io.turnout.engine.Draft;
import io.turnout.engine.Event;
import io.turnout.engine.Key;
import io.turnout.engine.Publisher;
import io.turnout.engine.Slice;
import io.turnout.engine.internal.route.ExchangeNode;
import io.turnout.engine.properties.EventProperties;
import org.jspecify.annotations.Nullable;

/** An exchange, and a short cut to the sender of the thread that used this last. */
class ExchangePublisher implements Publisher {
    private final Senders senders;
    private final ExchangeNode exchange;
    private final boolean batched;
    // Threads may race on these two. Each checks that what it finds is its own.
    private @Nullable Sender lastSender;
    private @Nullable Batching batch;

    ExchangePublisher(Senders senders, ExchangeNode exchange) {
        this.senders = senders;
        this.exchange = exchange;
        batched = this instanceof Batch;
    }

    @Override
    public final long publish(CharSequence key, byte[] body, int offset, int length) {
        return sender().publish(exchange, key, body, offset, length, batched);
    }

    @Override
    public final boolean tryPublish(CharSequence key, byte[] body) {
        PendingEvent draft = sender().draft(exchange, key, batched);
        try {
            return draft.tryPublish(body);
        } finally {
            draft.discard();
        }
    }

    @Override
    public final Draft draft(CharSequence key) {
        return sender().draft(exchange, key, batched);
    }

    @Override
    public final Draft draft(Slice key) {
        return sender().draft(exchange, key, batched);
    }

    @Override
    public final Draft replyTo(Event request) {
        EventProperties asked = request.properties();
        Slice address = asked.replyTo();
        if (address == null) {
            throw new IllegalArgumentException("event " + request.sequence() + " has no reply-to");
        }
        ExchangeNode nameless = senders.topology().namelessExchange(request.virtualHost());
        return sender().draft(nameless, address, batched).answering(asked.correlationId());
    }

    @Override
    public final Key resolve(CharSequence key) {
        return new ResolvedKey(exchange, key);
    }

    @Override
    public final Batch batch() {
        Batching known = batch;
        if (known == null || !known.isOwn()) {
            known = ownBatch();
            batch = known;
        }
        return known;
    }

    final Sender sender() {
        Sender sender = lastSender;
        if (sender == null || !Thread.currentThread().equals(sender.thread)) {
            sender = senders.current();
            onSenderFound(sender);
            if (!sender.pooled) {
                lastSender = sender;
            }
        }
        return sender;
    }

    void onSenderFound(Sender sender) {}

    final void forgetSender() {
        lastSender = null;
    }

    private Batching ownBatch() {
        Sender sender = senders.findDedicated();
        Batching own = sender == null ? null : sender.ownBatch;
        if (own == null || !exchange.equals(((ExchangePublisher) own).exchange)) {
            own = new Batching(senders, exchange);
        }
        if (sender != null) {
            sender.ownBatch = own;
        }
        return own;
    }

    /** Events stay with the thread that added them, so each thread has a batch of its own, and closing notices a stray. */
    static final class Batching extends ExchangePublisher implements Batch {
        private final Senders senders;
        private final Thread owner = Thread.currentThread();
        private volatile boolean shared;

        private Batching(Senders senders, ExchangeNode exchange) {
            super(senders, exchange);
            this.senders = senders;
        }

        @Override
        public long flush() {
            Sender sender = sender();
            if (!isOwn()) {
                sender.batchInUse = null;
                forgetSender();
            }
            return sender.flush();
        }

        @Override
        public void close() {
            // A thread that closes its own part of a shared batch leaves the others to do the same.
            boolean speaksForAll = isOwn() || sender().heldEvents() == 0;
            flush();
            if (shared && speaksForAll && senders.holdsEventsOf(this)) {
                senders.sweep(); // which sends those of threads that have ended
                if (senders.holdsEventsOf(this)) {
                    throw new IllegalStateException("another thread added events to this batch and has not sent them:"
                            + " only the thread that adds events can flush them");
                }
            }
        }

        @Override
        void onSenderFound(Sender sender) {
            if (sender.heldEvents() == 0 || !isOwn()) {
                sender.batchInUse = this;
            }
            if (!shared && !isOwn()) {
                shared = true;
            }
        }

        private boolean isOwn() {
            return Thread.currentThread().equals(owner);
        }
    }
}
