package io.turnout.benchmarks.codec;

import com.rabbitmq.client.impl.AMQCommand;
import com.rabbitmq.client.impl.Frame;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.PooledByteBufAllocator;
import io.turnout.benchmarks.Row;
import io.turnout.codec.amqp.Arguments;
import io.turnout.codec.amqp.FrameDecoder;
import io.turnout.codec.amqp.FrameEncoder;
import io.turnout.codec.amqp.FrameHandler;
import io.turnout.codec.amqp.Frames;
import io.turnout.codec.amqp.Method;
import io.turnout.codec.amqp.PublishAssembler;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.PropertiesBuilder;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Decodes publishes, of three frames each, from a socket's buffer to a key, checked properties and a copy of the body.
 * The RabbitMQ client reads through a stream without locks, which is faster than the buffered one that it ships with.
 * The {@code FramesOnly} pair stops at frames, where Turnout has already checked each method and the client has not.
 */
@Row(name = "Decode an AMQP publish", peers = "rabbitmq", target = 3)
@Row(name = "Cut an AMQP publish into frames", turnout = "turnoutFramesOnly", peers = "rabbitmqFramesOnly", target = 3)
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(AmqpDecodeBenchmark.MESSAGES)
@Fork(1)
@Warmup(iterations = 3, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 4, time = 400, timeUnit = TimeUnit.MILLISECONDS)
public class AmqpDecodeBenchmark {
    static final int MESSAGES = 256;

    /** 64 bytes with a delivery mode, or 1 KiB with five properties and three headers. */
    @Param({"small", "large"})
    public String message = "small";

    private final ByteBuf wire = PooledByteBufAllocator.DEFAULT.directBuffer();
    private final Sink sink = new Sink();
    private final FrameDecoder decoder = new FrameDecoder(sink);
    private final FrameCounter counter = new FrameCounter();
    private final FrameDecoder cutter = new FrameDecoder(counter);

    @Setup
    public void encode() {
        boolean large = message.equals("large");
        FrameEncoder encoder = new FrameEncoder(bytes -> wire);
        for (int index = 0; index < MESSAGES; index++) {
            PropertiesBuilder properties = new PropertiesBuilder().persistent(large);
            if (large) {
                properties
                        .contentType("application/json")
                        .messageId("message-" + index)
                        .correlationId("request-" + index)
                        .timestampSeconds(1_000_000_000 + index)
                        .header("region", "west")
                        .header("attempt", index)
                        .header("trace", "4bf92f3577b34da6a3ce929d0e0e4736");
            }
            encoder.method(1, Method.BASIC_PUBLISH)
                    .uint16(0)
                    .shortString("amq.topic")
                    .shortString("market.equities.nasdaq.trade." + index * 37)
                    .octet(0)
                    .send(properties.encoded(), Slice.of(new byte[large ? 1024 : 64]));
        }
    }

    @TearDown
    public void release() {
        wire.release();
    }

    @Benchmark
    public long turnout() {
        decoder.decode(wire.readerIndex(0));
        return sink.checksum;
    }

    @Benchmark
    public long turnoutFramesOnly() {
        cutter.decode(wire.readerIndex(0));
        return counter.checksum;
    }

    @Benchmark
    public void rabbitmq(Blackhole blackhole) throws IOException {
        DataInputStream in = stream();
        for (int index = 0; index < MESSAGES; index++) {
            AMQCommand command = new AMQCommand();
            boolean whole = false;
            while (!whole) {
                whole = command.handleFrame(Frame.readFrom(in, () -> Frames.MAX_FRAME_BYTES));
            }
            blackhole.consume(command.getMethod());
            blackhole.consume(command.getContentHeader());
            blackhole.consume(command.getContentBody());
        }
    }

    @Benchmark
    public void rabbitmqFramesOnly(Blackhole blackhole) throws IOException {
        DataInputStream in = stream();
        while (wire.isReadable()) {
            blackhole.consume(Frame.readFrom(in, () -> Frames.MAX_FRAME_BYTES));
        }
    }

    private DataInputStream stream() {
        return new DataInputStream(new ByteBufInputStream(wire.readerIndex(0)));
    }

    private static final class FrameCounter implements FrameHandler {
        long checksum;

        @Override
        public void onMethod(int channel, Method method, Arguments arguments) {
            checksum += channel + method.methodId();
        }

        @Override
        public void onContentHeader(int channel, long bodySize, Slice properties) {
            checksum += channel + bodySize + properties.length();
        }

        @Override
        public void onContentBody(int channel, Slice fragment) {
            checksum += channel + fragment.length();
        }

        @Override
        public void onHeartbeat(int channel) {
            checksum += channel;
        }
    }

    private static final class Sink implements FrameHandler {
        private final PublishAssembler publish = new PublishAssembler(PooledByteBufAllocator.DEFAULT);
        private final Slice body = Slice.of(new byte[1024]);
        long checksum;

        @Override
        public void onMethod(int channel, Method method, Arguments arguments) {
            publish.onPublish(arguments);
        }

        @Override
        public void onContentHeader(int channel, long bodySize, Slice properties) {
            publish.onContentHeader((int) bodySize, properties);
        }

        @Override
        public void onContentBody(int channel, Slice fragment) {
            if (publish.onContentBody(fragment)) {
                publish.copyBodyTo(body);
                checksum += publish.key().getByte(0) + publish.properties().length() + body.getByte(0);
                publish.reset();
            }
        }

        @Override
        public void onHeartbeat(int channel) {
            throw new IllegalStateException("the input holds no heartbeat");
        }
    }
}
