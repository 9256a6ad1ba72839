package io.turnout.server.demo;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.turnout.codec.amqp.Arguments;
import io.turnout.codec.amqp.FrameDecoder;
import io.turnout.codec.amqp.FrameEncoder;
import io.turnout.codec.amqp.FrameHandler;
import io.turnout.codec.amqp.Frames;
import io.turnout.codec.amqp.Method;
import io.turnout.engine.Engine;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Publishes flights over AMQP, or subscribes to them. A flight's body fits one frame. */
final class AmqpClient extends SocketClient implements FrameHandler {
    private static final int CHANNEL = 1;
    private static final int EXCLUSIVE = 4;
    private static final int NO_ACK = 2;
    private static final int FLUSH_BYTES = 64 * 1024;
    private static final Slice EXCHANGE = Slice.of(Engine.DEFAULT_EXCHANGE);

    private final FrameEncoder encoder = new FrameEncoder(out::ensureWritable);
    private final FrameDecoder decoder = new FrameDecoder(this);
    private final Slice view = new Slice();
    private Slice key = new Slice();
    private Slice properties = new Slice();
    private @Nullable Checker checker;

    AmqpClient(InetSocketAddress server) throws IOException {
        super(server);
        encoder.sendProtocolHeader();
        awaitReply();
        call(encoder.method(0, Method.CONNECTION_START_OK)
                .table(Map.of())
                .shortString("PLAIN")
                .longString(Slice.of("\0guest\0guest"))
                .shortString("en_US"));
        encoder.method(0, Method.CONNECTION_TUNE_OK)
                .uint16(CHANNEL)
                .uint32(Frames.MAX_FRAME_BYTES)
                .uint16(0)
                .send();
        call(encoder.method(0, Method.CONNECTION_OPEN)
                .shortString("/")
                .shortString("")
                .octet(0));
        call(encoder.method(CHANNEL, Method.CHANNEL_OPEN).shortString(""));
    }

    void subscribe(Checker subscriber) throws IOException {
        checker = subscriber;
        call(onQueue(Method.QUEUE_DECLARE).octet(EXCLUSIVE).table(Map.of()));
        call(onQueue(Method.QUEUE_BIND)
                .shortString(EXCHANGE)
                .shortString(subscriber.pattern)
                .octet(0)
                .table(Map.of()));
        call(onQueue(Method.BASIC_CONSUME).shortString("").octet(NO_ACK).table(Map.of()));
        readInBackground(subscriber);
    }

    void publish(Flight flight) throws IOException {
        encoder.method(CHANNEL, Method.BASIC_PUBLISH)
                .uint16(0)
                .shortString(EXCHANGE)
                .shortString(flight.key())
                .octet(0)
                .send(flight.properties(), flight.body());
        if (out.readableBytes() >= FLUSH_BYTES) {
            flush();
        }
    }

    @Override
    void decode(ByteBuf input) {
        decoder.decode(input);
    }

    @Override
    public void onMethod(int channel, Method method, Arguments arguments) {
        switch (method) {
            case BASIC_DELIVER -> {
                arguments.shortString(view); // the consumer's tag
                arguments.int64(); // the delivery's tag
                arguments.octet(); // whether it is redelivered
                arguments.shortString(view); // the exchange
                key = Slice.of(arguments.shortString(view).toArray());
            }
            case CONNECTION_CLOSE, CHANNEL_CLOSE ->
                throw new IllegalStateException("the server said " + arguments.uint16() + " " + arguments.text());
            default -> replies++;
        }
    }

    @Override
    public void onContentHeader(int channel, long bodySize, Slice encoded) {
        properties = Slice.of(encoded.toArray());
    }

    @Override
    public void onContentBody(int channel, Slice body) {
        requireNonNull(checker).accept(key, EventProperties.of(properties).contentType(), body);
    }

    @Override
    public void onHeartbeat(int channel) {}

    private FrameEncoder onQueue(Method method) {
        return encoder.method(CHANNEL, method).uint16(0).shortString("flights");
    }

    private void call(FrameEncoder request) throws IOException {
        request.send();
        awaitReply();
    }
}
