package io.turnout.bus.rmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.impl.Frame;
import io.turnout.bus.rmq.spi.EncodedProperties;
import io.turnout.bus.spi.Failures;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.MalformedPropertiesException;
import io.turnout.engine.spi.bytes.Slices;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;

/**
 * Takes encoded properties past the client library's codec. That is slow, alters a correlation id that is not UTF-8,
 * and ends the connection at a number tagged {@code L}, as py-amqp sends large ones.
 */
final class RmqProperties {
    private static final BasicProperties NONE = new BasicProperties();
    private static final byte[] NO_BYTES = {};

    /** A content header starts with its class, its weight and the body's size. */
    private static final int PREFIX_BYTES = Short.BYTES + Short.BYTES + Long.BYTES;

    private static final short HEADERS_ONLY = 0x2000;

    /** An entry's empty name, its tag and its value's length. */
    private static final int ENTRY_BYTES = 1 + 1 + Integer.BYTES;

    private RmqProperties() {}

    /** Returns properties that are good only for publishing. */
    static BasicProperties toSend(byte[] encoded) {
        if (encoded.length == 0) {
            return NONE;
        }
        Slice copy = Slice.of(encoded.clone());
        try {
            retagLongs(EventProperties.of(copy).validate().headers());
        } catch (MalformedPropertiesException e) {
            throw Failures.of("the message's properties are malformed", e);
        }
        return new EncodedProperties(copy);
    }

    /** Returns a frame as the library should see it: a content header's properties become one nameless byte array. */
    static Frame wrap(Frame frame) {
        int length = frame.getType() == AMQP.FRAME_HEADER ? frame.getPayload().length - PREFIX_BYTES : 0;
        if (length <= Short.BYTES) { // no more than the flags
            return frame;
        }
        ByteBuffer wrapped = ByteBuffer.allocate(PREFIX_BYTES + Short.BYTES + Integer.BYTES + ENTRY_BYTES + length)
                .put(frame.getPayload(), 0, PREFIX_BYTES)
                .putShort(HEADERS_ONLY)
                .putInt(ENTRY_BYTES + length)
                .put((byte) 0)
                .put((byte) 'x')
                .putInt(length)
                .put(frame.getPayload(), PREFIX_BYTES, length);
        return new Frame(AMQP.FRAME_HEADER, frame.getChannel(), wrapped.array());
    }

    static byte[] unwrap(BasicProperties properties) {
        Map<String, Object> headers = properties.getHeaders();
        return headers == null ? NO_BYTES : (byte[]) Objects.requireNonNull(headers.get(""));
    }

    /** Gives each long the tag that every client reads, for the sake of the broker's other consumers. */
    private static void retagLongs(Iterable<Field> fields) {
        for (Field field : fields) {
            Slice name = field.name();
            switch (field.type()) {
                case LONG -> Slices.array(name)[Slices.offset(name) + name.length()] = 'l';
                case TABLE -> retagLongs(field.asTable());
                case ARRAY -> retagLongs(field.asArray());
                default -> {}
            }
        }
    }
}
