package io.turnout.bus.spi;

import io.turnout.bus.Connection;
import io.turnout.bus.Subscription;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/**
 * One live session with a bus, which many threads may call. It never reconnects: a {@link Connection} replaces it.
 *
 * @param <S> what a subscription names
 * @param <M> the message
 */
public interface Link<S, M> extends AutoCloseable {
    /**
     * Sends a message, waiting while the bus pushes back. An unchecked exception refuses this message alone.
     *
     * @throws IOException if the link is lost
     */
    void send(M message) throws IOException;

    /** Sends a message, and completes the result when the bus has taken responsibility for it. */
    default CompletableFuture<Void> sendConfirmed(M message) throws IOException {
        throw new UnsupportedOperationException("this bus does not confirm messages");
    }

    /**
     * Returns once every later message of the source will reach the inbox. Closing the result never throws.
     *
     * @throws IOException if the bus refuses, or the link is lost
     */
    Subscription subscribe(S source, Inbox<M> inbox) throws IOException;

    /**
     * Tells whether the bus has a buffer and a thread for each subscription, so that this link calls
     * {@link Inbox#handleNow}. Closing such a subscription must wait for its handler, and may be repeated.
     */
    default boolean runsHandlers() {
        return false;
    }

    /** Tells whether the bus refuses a message whose {@code user-id} property is not its sender's login. */
    default boolean vouchesForSenders() {
        return false;
    }

    /** Lets what was sent reach the bus, if it is still there, and ends the link. It may be called again. */
    @Override
    void close();
}
