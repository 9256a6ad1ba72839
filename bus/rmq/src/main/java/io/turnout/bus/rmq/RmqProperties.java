package io.turnout.bus.rmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.LongString;
import com.rabbitmq.client.impl.Frame;
import io.turnout.bus.Message;
import io.turnout.bus.spi.Failures;
import io.turnout.engine.properties.MalformedPropertiesException;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Moves properties between their encoding and the client library's objects. */
final class RmqProperties {
    private static final BasicProperties NONE = new BasicProperties();
    private static final byte[] NO_BYTES = {};

    /** A content header starts with its class, its weight and the body's size. */
    private static final int PREFIX_BYTES = Short.BYTES + Short.BYTES + Long.BYTES;

    private RmqProperties() {}

    /** Returns properties that are good only for publishing. */
    static BasicProperties toSend(Message message) {
        if (message.encodedProperties().length == 0) {
            return NONE;
        }
        try {
            message.properties().validate();
        } catch (MalformedPropertiesException e) {
            throw Failures.of("the message's properties are malformed", e);
        }
        return new Verbatim(message.encodedProperties());
    }

    static byte[] encode(BasicProperties properties) throws IOException {
        if (NONE.equals(properties)) {
            return NO_BYTES;
        }
        byte[] header = withPlainStrings(properties).toFrame(0, 0).getPayload();
        return Arrays.copyOfRange(header, PREFIX_BYTES, header.length);
    }

    /** The library writes each {@code LongString} through 4 KiB of its own, and a {@code String} directly. */
    private static BasicProperties withPlainStrings(BasicProperties properties) {
        if (properties.getHeaders() == null) {
            return properties;
        }
        Map<String, Object> headers = new HashMap<>(properties.getHeaders());
        headers.replaceAll((name, value) -> {
            String text = value instanceof LongString ? value.toString() : null;
            return text == null || text.contains("\uFFFD") ? value : text;
        });
        return properties.builder().headers(headers).build();
    }

    /** Spares the library from decoding properties only to encode them again. */
    private static final class Verbatim extends BasicProperties {
        private final byte[] encoded;

        Verbatim(byte[] encoded) {
            this.encoded = encoded;
        }

        @Override
        public Frame toFrame(int channel, long bodySize) throws IOException {
            Frame header = new Frame(AMQP.FRAME_HEADER, channel);
            DataOutputStream out = header.getOutputStream();
            out.writeShort(getClassId());
            out.writeShort(0);
            out.writeLong(bodySize);
            out.write(encoded);
            return header;
        }
    }
}
