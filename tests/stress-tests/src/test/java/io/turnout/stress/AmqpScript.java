package io.turnout.stress;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.AMQImpl;
import com.rabbitmq.client.impl.Frame;
import com.rabbitmq.client.impl.LongStringHelper;
import com.rabbitmq.client.impl.Method;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;

/** The bytes that an AMQP client would send, written with the RabbitMQ client's codec. */
public final class AmqpScript {
    private static final int FRAME_BYTES = 128 * 1024;
    private static final int PAYLOAD_BYTES = FRAME_BYTES - 8;

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private int channel = 1;

    /** Adds the whole handshake, without heartbeats, and opens channel 1. */
    public AmqpScript logIn(String virtualHost) {
        Map<String, Object> client = Map.of("capabilities", Map.of("consumer_cancel_notify", true));
        return raw(new byte[] {'A', 'M', 'Q', 'P', 0, 0, 9, 1})
                .on(0)
                .add(new AMQImpl.Connection.StartOk(
                        client, "PLAIN", LongStringHelper.asLongString("\0guest\0guest"), "en_US"))
                .add(new AMQImpl.Connection.TuneOk(0, FRAME_BYTES, 0))
                .add(new AMQImpl.Connection.Open(virtualHost, "", false))
                .on(1)
                .add(new AMQImpl.Channel.Open(""));
    }

    /** Chooses the channel of what follows. */
    public AmqpScript on(int number) {
        channel = number;
        return this;
    }

    public AmqpScript add(Method method) {
        return add(() -> method.toFrame(channel));
    }

    public AmqpScript publish(String exchange, String key, boolean persistent, byte[] body) {
        return add(new AMQImpl.Basic.Publish(0, exchange, key, false, false))
                .content(
                        new AMQP.BasicProperties.Builder()
                                .deliveryMode(persistent ? 2 : 1)
                                .build(),
                        body);
    }

    public AmqpScript content(AMQP.BasicProperties properties, byte[] body) {
        add(() -> properties.toFrame(channel, body.length));
        for (int at = 0; at < body.length; at += PAYLOAD_BYTES) {
            byte[] part = Arrays.copyOfRange(body, at, Math.min(body.length, at + PAYLOAD_BYTES));
            add(() -> new Frame(AMQP.FRAME_BODY, channel, ByteBuffer.wrap(part)));
        }
        return this;
    }

    public AmqpScript raw(byte[] more) {
        bytes.writeBytes(more);
        return this;
    }

    public byte[] bytes() {
        return bytes.toByteArray();
    }

    private interface FrameSource {
        Frame get() throws IOException;
    }

    private AmqpScript add(FrameSource frame) {
        try {
            frame.get().writeTo(new DataOutputStream(bytes));
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
