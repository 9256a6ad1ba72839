package io.turnout.engine;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Sends requests to one exchange and collects their replies, which a responder sends with {@link Publisher#replyTo} or
 * any AMQP client's usual {@code reply-to} and {@code correlation-id}. Safe for any thread.
 */
public interface Requester {
    /**
     * Publishes a request. The future gets a copy of the first reply; or a {@code TimeoutException}; or, if no binding
     * matches or the engine closes, an {@link IllegalStateException}. It completes on a thread of the engine's, or the one that closes it.
     */
    CompletableFuture<Event> request(CharSequence key, byte[] body, Duration timeout);
}
