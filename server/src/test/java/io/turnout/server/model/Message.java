package io.turnout.server.model;

import com.rabbitmq.client.AMQP;
import java.nio.ByteBuffer;
import java.time.Duration;

/** A published message. Its body starts with its id, and the rest follows from that. */
record Message(int id, int bytes, int priority, boolean persistent, int ttlDays) {
    static final int FOR_EVER = 1_000_000;

    /** Half a day short, so that only the test's steps of the clock decide what expires. */
    static long millisOf(int ttlDays) {
        return Duration.ofDays(ttlDays).minusHours(12).toMillis();
    }

    static int idOf(byte[] body) {
        return ByteBuffer.wrap(body).getInt();
    }

    byte[] body() {
        byte[] body = new byte[bytes];
        for (int i = 0; i < bytes; i++) {
            body[i] = (byte) (id * 31 + i * (i >> 8 | 1));
        }
        return ByteBuffer.wrap(body).putInt(id).array();
    }

    AMQP.BasicProperties properties() {
        return new AMQP.BasicProperties.Builder()
                .deliveryMode(persistent ? 2 : 1)
                .priority(priority)
                .expiration(ttlDays == FOR_EVER ? null : String.valueOf(millisOf(ttlDays)))
                .build();
    }
}
