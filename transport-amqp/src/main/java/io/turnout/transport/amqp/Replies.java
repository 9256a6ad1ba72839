package io.turnout.transport.amqp;

import io.turnout.codec.amqp.FrameEncoder;
import io.turnout.codec.amqp.Method;
import org.jspecify.annotations.Nullable;

/** Writes one channel's methods. */
record Replies(FrameEncoder encoder, int channel) {
    /** Sends the close of a channel or, for channel 0, of the connection. */
    static void close(FrameEncoder encoder, int channel, int code, String text, @Nullable Method cause) {
        encoder.method(channel, channel == 0 ? Method.CONNECTION_CLOSE : Method.CHANNEL_CLOSE)
                .uint16(code)
                .replyText(text)
                .uint16(cause == null ? 0 : cause.classId())
                .uint16(cause == null ? 0 : cause.methodId())
                .send();
    }

    /** Starts a method. Call the broker first, not in mid-frame: a call may send deliveries of its own. */
    FrameEncoder start(Method method) {
        return encoder.method(channel, method);
    }

    /** Sends a method that has no arguments. */
    void send(Method method) {
        start(method).send();
    }

    void sendUnless(boolean noWait, Method method) {
        if (!noWait) {
            send(method);
        }
    }
}
