package io.turnout.benchmarks.load;

import io.turnout.benchmarks.load.Load.Mode;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** A connection that speaks AMQP 0-9-1. */
final class AmqpLink extends Link {
    private static final int METHOD = 1;
    private static final int HEADER = 2;
    private static final int BODY = 3;
    private static final int FRAME_END = 0xCE;
    private static final int MAX_FRAME = 128 * 1024;
    // Methods are written as class id << 16 | method id.
    private static final int START_OK = 10 << 16 | 11;
    private static final int TUNE = 10 << 16 | 30;
    private static final int TUNE_OK = 10 << 16 | 31;
    private static final int OPEN = 10 << 16 | 40;
    private static final int CLOSE = 10 << 16 | 50;
    private static final int CHANNEL_OPEN = 20 << 16 | 10;
    private static final int CHANNEL_CLOSE = 20 << 16 | 40;
    private static final int QUEUE_DECLARE = 50 << 16 | 10;
    private static final int QUEUE_BIND = 50 << 16 | 20;
    private static final int QUEUE_DELETE = 50 << 16 | 40;
    private static final int QOS = 60 << 16 | 10;
    private static final int CONSUME = 60 << 16 | 20;
    private static final int PUBLISH = 60 << 16 | 40;
    private static final int DELIVER = 60 << 16 | 60;
    private static final int ACK = 60 << 16 | 80;
    private static final int NACK = 60 << 16 | 120;
    private static final int CONFIRM_SELECT = 85 << 16 | 10;
    private static final String EXCHANGE = "amq.topic";

    private final byte[] ackFrame = frame(METHOD, 1, method(ACK).u64(0).u8(0)).toArray();
    private final boolean[] confirmedEarly = new boolean[load.window()];
    private int frameMax = MAX_FRAME;
    private long deliveryTag;
    private long bodySize;
    private long bodySeen;
    private long bodyStamp;

    AmqpLink(Pump pump, Load load, int port) throws IOException {
        super(pump, load, port);
    }

    @Override
    void handshake() throws IOException {
        call(Bytes.of("AMQP").u16(0).u8(9).u8(1));
        Bytes login = Bytes.of("\0guest\0guest");
        call(frame(
                METHOD,
                0,
                method(START_OK)
                        .u32(0)
                        .shortText("PLAIN")
                        .u32(login.size())
                        .raw(login)
                        .shortText("en_US")));
        send(frame(METHOD, 0, method(TUNE_OK).u16(1).u32(frameMax).u16(0)).toArray());
        call(frame(METHOD, 0, method(OPEN).shortText("/").shortText("").u8(0)));
        call(frame(METHOD, 1, method(CHANNEL_OPEN).shortText("")));
    }

    @Override
    void subscribe(List<String> patterns, Mode mode) throws IOException {
        int durable = 2;
        int exclusive = 4;
        int autoDelete = 8;
        int noAck = 2;
        call(frame(
                METHOD,
                1,
                method(QUEUE_DECLARE)
                        .u16(0)
                        .shortText(name)
                        .u8(mode == Mode.DURABLE ? durable : exclusive | autoDelete)
                        .u32(0)));
        subscription = mode;
        for (String pattern : patterns) {
            call(frame(
                    METHOD,
                    1,
                    method(QUEUE_BIND)
                            .u16(0)
                            .shortText(name)
                            .shortText(EXCHANGE)
                            .shortText(pattern)
                            .u8(0)
                            .u32(0)));
        }
        if (mode != Mode.TRANSIENT) {
            call(frame(METHOD, 1, method(QOS).u32(0).u16(load.prefetch()).u8(0)));
        }
        call(frame(
                METHOD,
                1,
                method(CONSUME)
                        .u16(0)
                        .shortText(name)
                        .shortText("c")
                        .u8(mode == Mode.TRANSIENT ? noAck : 0)
                        .u32(0)));
    }

    @Override
    void preparePublishing() throws IOException {
        if (load.mode() == Mode.DURABLE) {
            call(frame(METHOD, 1, method(CONFIRM_SELECT).u8(0)));
        }
    }

    @Override
    Template template(String routingKey, byte[] body) {
        int hasDeliveryMode = 0x1000;
        Bytes all = new Bytes()
                .raw(frame(
                        METHOD,
                        1,
                        method(PUBLISH)
                                .u16(0)
                                .shortText(EXCHANGE)
                                .shortText(routingKey)
                                .u8(0)))
                .raw(frame(
                        HEADER,
                        1,
                        new Bytes()
                                .u16(60)
                                .u16(0)
                                .u64(body.length)
                                .u16(hasDeliveryMode)
                                .u8(load.mode() == Mode.DURABLE ? 2 : 1)));
        int stampOffset = all.size() + 7;
        for (int at = 0; at < body.length; at += frameMax - 8) {
            byte[] part = Arrays.copyOfRange(body, at, Math.min(body.length, at + frameMax - 8));
            all.raw(frame(BODY, 1, new Bytes().raw(part)));
        }
        return new Template(all, stampOffset);
    }

    @Override
    int parse(int start, int limit) throws IOException {
        int payload = start + 7;
        if (payload > limit) {
            return INCOMPLETE;
        }
        int size = in.getInt(start + 3);
        if (size < 0 || size > MAX_FRAME) {
            throw new IOException("not an AMQP 0-9-1 frame");
        }
        if (payload + size >= limit) {
            return INCOMPLETE;
        }
        if (in.get(payload + size) != (byte) FRAME_END) {
            throw new IOException("bad AMQP frame end");
        }
        switch (in.get(start)) {
            case METHOD -> onMethod(in.getInt(payload), payload + 4);
            case HEADER -> {
                bodySize = in.getLong(payload + 4);
                bodySeen = 0;
            }
            case BODY -> onBody(payload, size);
            default -> {} // heartbeat
        }
        return payload + size + 1;
    }

    private void onMethod(int method, int args) throws IOException {
        switch (method) {
            case DELIVER -> deliveryTag = in.getLong(args + 1 + (in.get(args) & 0xFF));
            case ACK -> onConfirm(in.getLong(args), (in.get(args + 8) & 1) != 0);
            case NACK -> throw new IOException("the broker refused message " + (in.getLong(args) - 1));
            case CLOSE, CHANNEL_CLOSE ->
                throw new IOException(in.getShort(args) + " " + text(args + 3, args + 3 + (in.get(args + 2) & 0xFF)));
            case TUNE -> {
                int offered = in.getInt(args + 2);
                frameMax = offered > 0 ? Math.min(offered, MAX_FRAME) : MAX_FRAME;
                replies++;
            }
            default -> replies++;
        }
    }

    private void onBody(int payload, int size) throws IOException {
        if (bodySeen == 0) {
            bodyStamp = size < Stamp.BYTES ? 0 : in.getLong(payload);
        }
        bodySeen += size;
        if (bodySeen >= bodySize) {
            deliver(bodyStamp, bodySeen);
            if (subscription != Mode.TRANSIENT) {
                send(ackFrame);
                out.putLong(out.position() - 10, deliveryTag);
            }
        }
    }

    /** Confirms may come out of order; only an unbroken run counts. Tags start at 1. */
    private void onConfirm(long tag, boolean multiple) throws IOException {
        if (tag > pump.published) {
            throw new IOException("confirm for unpublished tag " + tag);
        }
        for (long n = Math.max(confirmed, multiple ? 0 : tag - 1); n < tag; n++) {
            confirmedEarly[(int) (n % confirmedEarly.length)] = true;
        }
        for (; confirmedEarly[(int) (confirmed % confirmedEarly.length)]; confirmed++) {
            confirmedEarly[(int) (confirmed % confirmedEarly.length)] = false;
        }
    }

    @Override
    void leave() throws IOException {
        if (subscription == Mode.DURABLE) {
            call(frame(METHOD, 1, method(QUEUE_DELETE).u16(0).shortText(name).u8(0)));
        }
        call(frame(METHOD, 0, method(CLOSE).u16(200).shortText("").u32(0)));
    }

    private static Bytes frame(int type, int channel, Bytes payload) {
        return new Bytes()
                .u8(type)
                .u16(channel)
                .u32(payload.size())
                .raw(payload)
                .u8(FRAME_END);
    }

    private static Bytes method(int id) {
        return new Bytes().u32(id);
    }
}
