package io.turnout.transport.amqp;

import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.ReplyCode;
import io.turnout.codec.amqp.Arguments;
import io.turnout.codec.amqp.FrameException;
import io.turnout.codec.amqp.FrameException.Code;
import io.turnout.codec.amqp.Method;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An open connection's channels, by number. As in RabbitMQ, the agreed maximum bounds their count, not their numbers. */
final class Channels {
    private final ChannelContext context;
    private final int maxChannel;
    private @Nullable AmqpChannel[] byNumber = new AmqpChannel[2];
    private int openCount;

    Channels(ChannelContext context, int maxChannel) {
        this.context = context;
        this.maxChannel = maxChannel;
    }

    void onMethod(int number, Method method, Arguments arguments) {
        AmqpChannel channel = find(number);
        if (channel == null) {
            open(number, method);
            return;
        }
        channel.onMethod(method, arguments);
        if (channel.isClosed()) {
            channel.release();
            byNumber[number] = null;
            openCount--;
        }
    }

    AmqpChannel forContent(int number) {
        AmqpChannel channel = find(number);
        if (channel == null) {
            throw new FrameException(
                    Code.UNEXPECTED_FRAME, "content came on channel " + number + ", which is not open");
        }
        return channel;
    }

    long heapBytes() {
        return (long) Long.BYTES * byNumber.length + context.budget().heapBytes;
    }

    /** Frees the buffers of messages that were under way when the socket closed. */
    void release() {
        for (AmqpChannel channel : byNumber) {
            if (channel != null) {
                channel.release();
            }
        }
    }

    private @Nullable AmqpChannel find(int number) {
        return number < byNumber.length ? byNumber[number] : null;
    }

    private void open(int number, Method method) {
        if (method == Method.CHANNEL_CLOSE_OK) {
            return; // both sides closed at once, and the client's close has already freed the number
        }
        if (method != Method.CHANNEL_OPEN) {
            throw new FrameException(
                    Code.CHANNEL_ERROR, "expected channel.open on channel " + number + ", not " + method);
        }
        if (openCount == maxChannel) {
            throw new BrokerException(
                    ReplyCode.NOT_ALLOWED, "the agreed channel_max of " + maxChannel + " are already open");
        }
        if (number >= byNumber.length) {
            byNumber = Arrays.copyOf(byNumber, 2 * Integer.highestOneBit(number));
        }
        Replies replies = new Replies(context.encoder(), number);
        byNumber[number] = new AmqpChannel(context, replies);
        openCount++;
        replies.start(Method.CHANNEL_OPEN_OK).uint32(0).send();
    }
}
