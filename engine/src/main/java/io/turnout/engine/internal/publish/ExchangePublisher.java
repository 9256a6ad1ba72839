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
    // Threads may race on these two. Each checks that the sender is its own, and any batch will do.
    private @Nullable Sender lastSender;
    private @Nullable Batch batch;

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
        Batch known = batch;
        if (known == null) {
            known = new Batching(senders, exchange);
            batch = known;
        }
        return known;
    }

    final Sender sender() {
        Sender sender = lastSender;
        if (sender == null || !Thread.currentThread().equals(sender.thread)) {
            sender = senders.current();
            if (!sender.pooled) {
                lastSender = sender;
            }
        }
        return sender;
    }

    private static final class Batching extends ExchangePublisher implements Batch {
        Batching(Senders senders, ExchangeNode exchange) {
            super(senders, exchange);
        }

        @Override
        public long flush() {
            return sender().flush();
        }
    }
}
