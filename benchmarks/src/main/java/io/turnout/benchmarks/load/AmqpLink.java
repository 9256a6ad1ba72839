package io.turnout.benchmarks.load;

import static io.turnout.benchmarks.load.AmqpFrames.ACK;
import static io.turnout.benchmarks.load.AmqpFrames.BODY;
import static io.turnout.benchmarks.load.AmqpFrames.CHANNEL_CLOSE;
import static io.turnout.benchmarks.load.AmqpFrames.CHANNEL_OPEN;
import static io.turnout.benchmarks.load.AmqpFrames.CLOSE;
import static io.turnout.benchmarks.load.AmqpFrames.CONFIRM_SELECT;
import static io.turnout.benchmarks.load.AmqpFrames.DELIVER;
import static io.turnout.benchmarks.load.AmqpFrames.FRAME_END;
import static io.turnout.benchmarks.load.AmqpFrames.HEADER;
import static io.turnout.benchmarks.load.AmqpFrames.MAX_FRAME;
import static io.turnout.benchmarks.load.AmqpFrames.METHOD;
import static io.turnout.benchmarks.load.AmqpFrames.NACK;
import static io.turnout.benchmarks.load.AmqpFrames.OPEN;
import static io.turnout.benchmarks.load.AmqpFrames.QOS;
import static io.turnout.benchmarks.load.AmqpFrames.START_OK;
import static io.turnout.benchmarks.load.AmqpFrames.TUNE;
import static io.turnout.benchmarks.load.AmqpFrames.TUNE_OK;
import static io.turnout.benchmarks.load.AmqpFrames.method;
import static io.turnout.benchmarks.load.AmqpFrames.onChannel;
import static io.turnout.benchmarks.load.AmqpFrames.onConnection;

import io.turnout.benchmarks.load.Load.Mode;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.ByteBuffer;
import java.util.Map;

/** A connection that speaks AMQP 0-9-1. */
final class AmqpLink extends Link {
    private static final int CONNECTION_FORCED = 320;

    private final AmqpTopology topology = new AmqpTopology(load);
    private final byte[] ackFrame = onChannel(method(ACK).u64(0).u8(0)).toArray();
    private final boolean[] confirmedEarly = new boolean[load.window()];
    private int frameMax = MAX_FRAME;
    private int queues;
    private int consumer;
    private long deliveryTag;
    private long bodySize;
    private long bodySeen;
    private long bodyStamp;

    AmqpLink(Pump pump, Load load, Address address) throws IOException {
        super(pump, load, address);
    }

    @Override
    void handshake() throws IOException {
        call(Bytes.of("AMQP").u16(0).u8(9).u8(1));
        call(onConnection(method(START_OK)
                .u32(0)
                .shortText("PLAIN")
                .sized(Bytes.of("\0guest\0guest"))
                .shortText("en_US")));
        send(onConnection(method(TUNE_OK).u16(1).u32(frameMax).u16(0)).toArray());
        call(onConnection(method(OPEN).shortText("/").shortText("").u8(0)));
        call(onChannel(method(CHANNEL_OPEN).shortText("")));
    }

    @Override
    void subscribe(int number) {
        declare(number);
        subscription = load.mode();
        if (subscription != Mode.TRANSIENT) {
            request(onChannel(method(QOS).u32(0).u16(load.prefetch()).u8(0)));
        }
        queues++;
        request(AmqpFrames.consume(queue(number), Integer.toString(number), subscription == Mode.TRANSIENT));
    }

    /** Asks for a subscription's queue, without consuming from it. */
    void declare(int number) {
        topology.declarations(queue(number)).forEach(this::request);
    }

    @Override
    void bindIdle(int number) {
        if (queues == 0) {
            request(AmqpFrames.declareQueue(queue(queues++), false, Map.of()));
            request(AmqpFrames.consume(queue(0), "0", true));
        }
        request(topology.idleBinding(queue(0), number));
    }

    void unbindIdle(int number) {
        request(AmqpFrames.unbind(queue(0), topology.exchange(), idlePattern(number)));
    }

    private String queue(int number) {
        return name + "-" + number;
    }

    @Override
    void preparePublishing() throws IOException {
        if (load.mode() == Mode.DURABLE) {
            call(onChannel(method(CONFIRM_SELECT).u8(0)));
        }
    }

    @Override
    Template template(String routingKey, int priority, Bytes body) {
        return new Template(
                AmqpFrames.publish(topology.exchange(), routingKey, topology.properties(priority), body, frameMax));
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
                if (bodySize == 0) {
                    onBody(payload, 0);
                }
            }
            case BODY -> onBody(payload, size);
            default -> {} // heartbeat
        }
        return payload + size + 1;
    }

    private void onMethod(int method, int args) throws IOException {
        switch (method) {
            case DELIVER -> {
                int tagEnd = args + 1 + (in.get(args) & 0xFF);
                consumer = numberAt(args + 1, tagEnd);
                deliveryTag = in.getLong(tagEnd);
            }
            case ACK -> onConfirm(in.getLong(args), (in.get(args + 8) & 1) != 0);
            case NACK -> throw new IOException("the broker refused message " + (in.getLong(args) - 1));
            case CLOSE, CHANNEL_CLOSE -> {
                int code = in.getShort(args);
                String reason = code + " " + text(args + 3, args + 3 + (in.get(args + 2) & 0xFF));
                // Qpid listens before it is ready, and until then forces connections closed.
                throw code == CONNECTION_FORCED ? new ConnectException(reason) : new IOException(reason);
            }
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
            inbox.deliver(consumer, bodyStamp, bodySeen);
            if (subscription != Mode.TRANSIENT) {
                ByteBuffer out = socket.reserve(ackFrame.length).put(ackFrame);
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
        for (int number = 0; subscription == Mode.DURABLE && number < queues; number++) {
            call(AmqpFrames.deleteQueue(queue(number)));
        }
        sayGoodbye(onConnection(method(CLOSE).u16(200).shortText("").u32(0)));
    }
}
