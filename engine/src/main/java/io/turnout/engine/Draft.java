package io.turnout.engine;

import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.spi.bytes.Slices;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;

/** An event being put together by one thread. Giving it a body publishes it, as {@link Publisher} describes. */
public interface Draft {
    /** Sends the event to this exchange in place of the publisher's. */
    Draft exchange(Exchange exchange);

    /** Sets the properties to a copy of what the builder holds now. */
    Draft properties(PropertiesBuilder properties);

    /**
     * Sets the properties from their AMQP encoding, which is copied.
     *
     * @throws IllegalArgumentException if the encoding is not valid
     */
    Draft properties(Slice encoded);

    /** Supplies the event's time, in nanoseconds since 1970. It may be old, and out of order. */
    Draft timeNanos(long timeNanos);

    /** Marks the event as {@link Event#isPrivate private}, or not. A reply starts as private. */
    Draft privately(boolean isPrivate);

    /** Starts a body that the caller writes in place. */
    Claim claim(int bodyLength);

    default long publish(byte[] body) {
        return publish(body, 0, body.length);
    }

    long publish(byte[] body, int offset, int length);

    default long publish(Slice body) {
        return publish(Slices.array(body), Slices.offset(body), body.length());
    }

    /** Publishes the buffer's remaining bytes, and leaves its position as it is. */
    long publish(ByteBuffer body);

    long publish(DirectBuffer body, int offset, int length);

    /** Publishes if the ring has room now, and otherwise returns false and may be called again. */
    boolean tryPublish(byte[] body);
}
