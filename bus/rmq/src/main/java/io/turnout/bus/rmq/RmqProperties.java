package io.turnout.bus.rmq;

import com.rabbitmq.client.AMQP.BasicProperties;
import io.turnout.bus.spi.Failures;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Arrays;

/** Moves properties between their encoding and the client library's objects, through the library's own codec. */
final class RmqProperties {
    private static final BasicProperties NONE = new BasicProperties();
    private static final byte[] NO_BYTES = {};

    /** A content header starts with its class, its weight and the body's size. */
    private static final int CLASS_BYTES = Short.BYTES;

    private static final int WEIGHT_AND_SIZE_BYTES = Short.BYTES + Long.BYTES;

    private RmqProperties() {}

    static BasicProperties decode(byte[] encoded) {
        if (encoded.length == 0) {
            return NONE;
        }
        byte[] header = new byte[WEIGHT_AND_SIZE_BYTES + encoded.length];
        System.arraycopy(encoded, 0, header, WEIGHT_AND_SIZE_BYTES, encoded.length);
        try {
            return new BasicProperties(new DataInputStream(new ByteArrayInputStream(header)));
        } catch (IOException e) {
            throw Failures.of("the message's properties are malformed", e);
        }
    }

    static byte[] encode(BasicProperties properties) throws IOException {
        if (NONE.equals(properties)) {
            return NO_BYTES;
        }
        byte[] header = properties.toFrame(0, 0).getPayload();
        return Arrays.copyOfRange(header, CLASS_BYTES + WEIGHT_AND_SIZE_BYTES, header.length);
    }
}
