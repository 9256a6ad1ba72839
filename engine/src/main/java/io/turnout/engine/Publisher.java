package io.turnout.engine;

import io.turnout.engine.spi.bytes.Slices;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;

/**
 * Publishes events to one exchange, with no garbage. Bodies are copied, so they may be reused at once.
 *
 * <p>Take one per thread. Sharing one is safe, if a little slower; each thread's events keep their order.
 *
 * <p>{@code publish} waits while the ring is full, and returns the event's sequence or {@link #DEFERRED}. Called from a
 * handler it never waits: its events go, in order, to a bounded spill. It throws {@link IllegalArgumentException} for a
 * key or body over its limit, and {@link IllegalStateException} if the engine is closed, the exchange is deleted, the
 * spill is full or the wait is interrupted.
 */
public interface Publisher {
    /** In place of a sequence: the event is in an open batch or the spill, and gets its sequence later. */
    long DEFERRED = -1;

    default long publish(CharSequence key, byte[] body) {
        return publish(key, body, 0, body.length);
    }

    long publish(CharSequence key, byte[] body, int offset, int length);

    default long publish(CharSequence key, Slice body) {
        return publish(key, Slices.array(body), Slices.offset(body), body.length());
    }

    /** Publishes the buffer's remaining bytes, and leaves its position as it is. */
    default long publish(CharSequence key, ByteBuffer body) {
        return draft(key).publish(body);
    }

    default long publish(CharSequence key, DirectBuffer body, int offset, int length) {
        return draft(key).publish(body, offset, length);
    }

    /** Publishes if the ring has room now, and otherwise returns false. */
    boolean tryPublish(CharSequence key, byte[] body);

    /** Starts an event whose body the caller writes in place. */
    default Claim claim(CharSequence key, int bodyLength) {
        return draft(key).claim(bodyLength);
    }

    /** Starts an event that needs properties, a time or another exchange. This thread's next publish cancels it. */
    Draft draft(CharSequence key);

    /** As {@link #draft(CharSequence)}, for a key given as bytes. */
    Draft draft(Slice key);

    /**
     * Starts the answer to a request: to its {@code reply-to}, with its correlation id.
     *
     * @throws IllegalArgumentException if the request has no {@code reply-to}
     */
    Draft replyTo(Event request);

    /** Returns a key that skips matching on this publisher's exchange for as long as the bindings stay unchanged. */
    Key resolve(CharSequence key);

    /** Returns this publisher as one that holds events back until it is closed, to sequence them in one step. */
    Batch batch();
}
