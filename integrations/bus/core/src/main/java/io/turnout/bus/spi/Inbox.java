package io.turnout.bus.spi;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where a link puts one subscription's messages. It holds as many as the receive buffer allows. A null message reaches
 * no handler, and is acknowledged in its turn.
 */
public interface Inbox<M> {
    /** Adds a message, or returns false if the inbox is full. */
    boolean offer(@Nullable M message, Acknowledgement acknowledgement);

    /** Adds a message, waiting while the inbox is full. */
    void put(@Nullable M message, Acknowledgement acknowledgement) throws InterruptedException;

    /** Runs the handler on this thread, for a link that {@link Link#runsHandlers runs handlers}. */
    void handleNow(@Nullable M message, boolean endOfBatch);

    /** Returns an inbox that translates messages into this one. */
    default <N> Inbox<N> translating(Function<N, @Nullable M> translation) {
        return new Inbox<>() {
            @Override
            public boolean offer(@Nullable N message, Acknowledgement acknowledgement) {
                return Inbox.this.offer(translate(message), acknowledgement);
            }

            @Override
            public void put(@Nullable N message, Acknowledgement acknowledgement) throws InterruptedException {
                Inbox.this.put(translate(message), acknowledgement);
            }

            @Override
            public void handleNow(@Nullable N message, boolean endOfBatch) {
                Inbox.this.handleNow(translate(message), endOfBatch);
            }

            private @Nullable M translate(@Nullable N message) {
                return message == null ? null : translation.apply(message);
            }
        };
    }
}
