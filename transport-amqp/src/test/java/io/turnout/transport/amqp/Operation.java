package io.turnout.transport.amqp;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Method;

/** One method for a client to send, with its content if it has any. */
record Operation(
        int channel,
        Method method,
        AMQP.BasicProperties properties,
        @SuppressWarnings("ArrayRecordComponent") // never compared
        byte[] body) {
    Operation(int channel, Method method) {
        this(channel, method, null, null);
    }

    @Override
    public String toString() {
        return channel + " " + Witness.describe(method, properties, body);
    }
}
