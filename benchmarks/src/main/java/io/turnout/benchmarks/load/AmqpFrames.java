package io.turnout.benchmarks.load;

import java.util.Arrays;
import java.util.Map;

/** The AMQP 0-9-1 frames that the generator sends, on channel 1 unless they concern the connection. */
final class AmqpFrames {
    static final int METHOD = 1;
    static final int HEADER = 2;
    static final int BODY = 3;
    static final int FRAME_END = 0xCE;
    static final int MAX_FRAME = 128 * 1024;
    // Methods are written as class id << 16 | method id.
    static final int START_OK = 10 << 16 | 11;
    static final int TUNE = 10 << 16 | 30;
    static final int TUNE_OK = 10 << 16 | 31;
    static final int OPEN = 10 << 16 | 40;
    static final int CLOSE = 10 << 16 | 50;
    static final int CHANNEL_OPEN = 20 << 16 | 10;
    static final int CHANNEL_CLOSE = 20 << 16 | 40;
    static final int EXCHANGE_DECLARE = 40 << 16 | 10;
    static final int EXCHANGE_DELETE = 40 << 16 | 20;
    static final int QUEUE_DECLARE = 50 << 16 | 10;
    static final int QUEUE_BIND = 50 << 16 | 20;
    static final int QUEUE_UNBIND = 50 << 16 | 50;
    static final int QUEUE_DELETE = 50 << 16 | 40;
    static final int QOS = 60 << 16 | 10;
    static final int CONSUME = 60 << 16 | 20;
    static final int PUBLISH = 60 << 16 | 40;
    static final int DELIVER = 60 << 16 | 60;
    static final int ACK = 60 << 16 | 80;
    static final int NACK = 60 << 16 | 120;
    static final int CONFIRM_SELECT = 85 << 16 | 10;
    static final int TX_SELECT = 90 << 16 | 10;
    static final int TX_COMMIT = 90 << 16 | 20;

    private AmqpFrames() {}

    static Bytes declareQueue(String queue, boolean durable, Map<String, ?> arguments) {
        int durableBit = 2;
        int exclusiveBit = 4;
        return onChannel(onNamed(QUEUE_DECLARE, queue)
                .u8(durable ? durableBit : exclusiveBit)
                .table(arguments));
    }

    static Bytes declareTopicExchange(String exchange) {
        int durableBit = 2;
        return onChannel(onNamed(EXCHANGE_DECLARE, exchange)
                .shortText("topic")
                .u8(durableBit)
                .u32(0));
    }

    static Bytes deleteExchange(String exchange) {
        return onChannel(onNamed(EXCHANGE_DELETE, exchange).u8(0));
    }

    static Bytes deleteQueue(String queue) {
        return onChannel(onNamed(QUEUE_DELETE, queue).u8(0));
    }

    static Bytes bind(String queue, String exchange, String pattern, Map<String, ?> arguments) {
        return onChannel(onNamed(QUEUE_BIND, queue)
                .shortText(exchange)
                .shortText(pattern)
                .u8(0)
                .table(arguments));
    }

    static Bytes unbind(String queue, String exchange, String pattern) {
        return onChannel(onNamed(QUEUE_UNBIND, queue)
                .shortText(exchange)
                .shortText(pattern)
                .u32(0));
    }

    static Bytes consume(String queue, String tag, boolean noAck) {
        return onChannel(
                onNamed(CONSUME, queue).shortText(tag).u8(noAck ? 2 : 0).u32(0));
    }

    /** The properties start with their flags. */
    static Bytes publish(String exchange, String key, Bytes properties, Bytes body, int frameMax) {
        Bytes all = onChannel(method(PUBLISH)
                        .u16(0)
                        .shortText(exchange)
                        .shortText(key)
                        .u8(0))
                .raw(frame(
                        HEADER, 1, new Bytes().u16(60).u16(0).u64(body.size()).raw(properties)));
        byte[] bytes = body.toArray();
        for (int at = 0; at < bytes.length; at += frameMax - 8) {
            byte[] part = Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + frameMax - 8));
            all.raw(frame(BODY, 1, new Bytes().raw(part)));
        }
        return all;
    }

    static Bytes method(int id) {
        return new Bytes().u32(id);
    }

    static Bytes onConnection(Bytes method) {
        return frame(METHOD, 0, method);
    }

    static Bytes onChannel(Bytes method) {
        return frame(METHOD, 1, method);
    }

    private static Bytes onNamed(int id, String name) {
        return method(id).u16(0).shortText(name);
    }

    private static Bytes frame(int type, int channel, Bytes payload) {
        return new Bytes().u8(type).u16(channel).sized(payload).u8(FRAME_END);
    }
}
