package io.turnout.benchmarks.codec;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.stomp.StompContentSubframe;
import io.netty.handler.codec.stomp.StompHeaders;
import io.netty.handler.codec.stomp.StompHeadersSubframe;
import io.netty.handler.codec.stomp.StompSubframeDecoder;
import io.turnout.benchmarks.Row;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompDecoder;
import io.turnout.codec.stomp.StompEncoder;
import io.turnout.codec.stomp.StompHeader;
import io.turnout.codec.stomp.StompLimits;
import io.turnout.engine.Slice;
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
import org.openjdk.jmh.annotations.Warmup;

/**
 * Decodes one read's worth of SEND frames from a pooled direct buffer. Each side finds the destination and copies the
 * body out, as a broker must. Netty's decoder runs without its aggregator and without leak detection.
 */
@Row(name = "Decode a STOMP SEND", target = 3)
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(StompDecodeBenchmark.FRAMES)
@Fork(value = 1, jvmArgsAppend = "-Dio.netty.leakDetection.level=disabled")
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public class StompDecodeBenchmark {
    static final int FRAMES = 100;

    /** A destination and 64 bytes; that with six more headers; and 1 KiB that only its NUL ends. */
    @Param({"plain", "headers", "unsized"})
    public String frame = "";

    private final ByteBuf input = PooledByteBufAllocator.DEFAULT.directBuffer();
    private final byte[] body = new byte[1024];
    private final StompDecoder decoder = new StompDecoder(StompLimits.DEFAULT);
    private final Slice destination = new Slice();
    private final Sink sink = new Sink();
    private final EmbeddedChannel channel = new EmbeddedChannel(new StompSubframeDecoder(), sink);

    @Setup
    public void encodeFrames() {
        StompEncoder encoder = new StompEncoder();
        for (int index = 0; index < FRAMES; index++) {
            encoder.begin(StompCommand.SEND)
                    .header(StompHeader.DESTINATION, "/topic/psim.event.CAM." + index + ".MD_START");
            if (frame.equals("headers")) {
                encoder.header(StompHeader.CONTENT_TYPE, "application/json")
                        .header(StompHeader.PERSISTENT, "true")
                        .header(StompHeader.RECEIPT, index)
                        .header(StompHeader.CORRELATION_ID, "request-" + index)
                        .header("site", "north gate")
                        .header("seen-at", "2027-01-31T09:00:00Z");
            }
            if (frame.equals("unsized")) {
                encoder.end(input);
                input.writerIndex(input.writerIndex() - 1)
                        .writeBytes(Slice.of("x".repeat(1024) + "\0").array());
            } else {
                encoder.end(input, Slice.of("x".repeat(64)));
            }
        }
        channel.config().setAllocator(PooledByteBufAllocator.DEFAULT);
        if (turnout() != netty()) {
            throw new IllegalStateException("the decoders disagree");
        }
    }

    @Benchmark
    public int turnout() {
        int bytes = 0;
        input.readerIndex(0);
        while (decoder.decode(input)) {
            bytes += decoder.frame().value(StompHeader.DESTINATION, destination).length();
            decoder.frame().copyBodyTo(body, 0);
            bytes += decoder.frame().bodyLength();
        }
        return bytes;
    }

    @Benchmark
    public int netty() {
        sink.bytes = 0;
        channel.pipeline().fireChannelRead(input.readerIndex(0).retain());
        return sink.bytes;
    }

    private final class Sink extends ChannelInboundHandlerAdapter {
        int bytes;

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            if (message instanceof StompHeadersSubframe head) {
                bytes += head.headers().get(StompHeaders.DESTINATION).length();
            } else if (message instanceof StompContentSubframe part) {
                bytes += part.content().readableBytes();
                part.content().readBytes(body, 0, part.content().readableBytes());
                part.release();
            }
        }
    }
}
