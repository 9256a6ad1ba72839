package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.store.Message;
import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.Memo;
import io.turnout.engine.Slice;
import org.jspecify.annotations.Nullable;

/** A message as one queue delivers it. Each consumer has its own, so that a delivery stores only numbers in it. */
public final class Envelope implements Delivery {
    private static final Slice NO_QUEUE = new Slice();

    private final @Nullable Queue source;
    private Message message = Message.LOST;
    private @Nullable Slice changedProperties;
    private long tag;
    private boolean redelivered;

    public Envelope(@Nullable Queue source) {
        this.source = source;
    }

    public Envelope wrap(Message content, long deliveryTag, boolean again) {
        if (message != content) {
            message = content;
        }
        changedProperties = null;
        tag = deliveryTag;
        redelivered = again;
        return this;
    }

    /** Gives this delivery alone other properties than its message's. */
    public void changeProperties(Slice encoded) {
        changedProperties = encoded;
    }

    @Override
    public long tag() {
        return tag;
    }

    @Override
    public boolean redelivered() {
        return redelivered;
    }

    @Override
    public Slice queue() {
        return source == null ? NO_QUEUE : source.key.bytes();
    }

    @Override
    public int remaining() {
        return source == null ? 0 : source.readyCount();
    }

    @Override
    public Slice exchange() {
        return message.exchange;
    }

    @Override
    public Slice key() {
        return message.key;
    }

    @Override
    public Slice properties() {
        return changedProperties != null ? changedProperties : message.properties;
    }

    @Override
    public Slice body() {
        return message.body;
    }

    @Override
    public long sequence() {
        return message.sequence;
    }

    @Override
    public long recordedTimeNanos() {
        return message.recordedTimeNanos;
    }

    @Override
    public @Nullable Memo memo() {
        return changedProperties == null ? message.memo : null;
    }
}
