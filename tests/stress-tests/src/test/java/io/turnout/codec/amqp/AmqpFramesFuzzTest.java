package io.turnout.codec.amqp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.impl.AMQImpl;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.turnout.engine.Slice;
import io.turnout.stress.AmqpScript;
import io.turnout.stress.fuzz.FuzzTarget;
import io.turnout.stress.fuzz.Pieces;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Any split gives the same frames, a method encodes to the bytes that it came from, and a body is its fragments. */
class AmqpFramesFuzzTest extends FuzzTarget {
    @Override
    protected List<byte[]> seeds() {
        byte[] login = new AmqpScript().logIn("/").bytes();
        return List.of(
                Arrays.copyOfRange(login, Long.BYTES, login.length),
                new AmqpScript()
                        .add(new AMQImpl.Queue.Declare(0, "q", false, true, false, false, false, Map.of("x", 1)))
                        .publish("amq.topic", "a.b", true, new byte[] {1, 2, 3})
                        .raw(new byte[] {8, 0, 0, 0, 0, 0, 0, Frames.END})
                        .publish("", "", false, new byte[0])
                        .add(new AMQImpl.Basic.Nack(1, true, true))
                        .bytes());
    }

    @Override
    protected boolean check(byte[] input) {
        List<String> whole = new Transcript(input).of(Pieces.WHOLE);
        assertThat(new Transcript(input).of(Pieces.BYTES)).isEqualTo(whole);
        assertThat(new Transcript(input).of(Pieces.UNEVEN)).isEqualTo(whole);
        return whole.size() > 2;
    }

    private static String latin1(byte[] bytes) {
        return new String(bytes, ISO_8859_1);
    }

    private static final class Transcript implements FrameHandler {
        private final List<String> lines = new ArrayList<>();
        private final PublishAssembler assembler = new PublishAssembler(UnpooledByteBufAllocator.DEFAULT);
        private final StringBuilder fragments = new StringBuilder();
        private final ByteBuf encoded = Unpooled.buffer();
        private final FrameEncoder encoder = new FrameEncoder(bytes -> encoded);
        private final byte[] stream;

        Transcript(byte[] stream) {
            this.stream = stream;
        }

        List<String> of(Pieces pieces) {
            try {
                pieces.feed(stream, new FrameDecoder(this)::decode);
            } catch (FrameException refusal) {
                lines.add(refusal.getMessage());
            } finally {
                assembler.reset();
            }
            return lines;
        }

        @Override
        public void onMethod(int channel, Method method, Arguments arguments) {
            if (method == Method.BASIC_PUBLISH) {
                assembler.onPublish(arguments);
                lines.add(channel + " " + assembler.exchange() + " " + assembler.key() + " " + assembler.mandatory());
                return;
            }
            encoder.method(channel, method);
            method.layout.chars().forEach(kind -> copyArgument(kind, arguments));
            encoded.clear();
            encoder.send();
            String frame = encoded.toString(ISO_8859_1);
            assertThat(latin1(stream)).contains(frame);
            lines.add(frame);
        }

        @Override
        public void onContentHeader(int channel, long bodySize, Slice properties) {
            lines.add(channel + " " + bodySize + " " + latin1(properties.toArray()));
            if (bodySize == (bodySize & Integer.MAX_VALUE) && assembler.onContentHeader((int) bodySize, properties)) {
                endMessage();
            }
        }

        @Override
        public void onContentBody(int channel, Slice fragment) {
            fragments.append(latin1(fragment.toArray()));
            lines.add(channel + " " + fragments);
            if (assembler.onContentBody(fragment)) {
                endMessage();
            }
        }

        @Override
        public void onHeartbeat(int channel) {
            lines.add(channel + " heartbeat");
        }

        private void copyArgument(int kind, Arguments arguments) {
            switch (kind) {
                case Method.SHORT_STRING -> encoder.shortString(arguments.shortString(new Slice()));
                case Method.LONG_STRING -> encoder.longString(arguments.longString(new Slice()));
                case '1' -> encoder.octet(arguments.octet());
                case '2' -> encoder.uint16(arguments.uint16());
                case '4' -> encoder.uint32((int) arguments.uint32());
                default -> encoder.int64(arguments.int64());
            }
        }

        private void endMessage() {
            byte[] body = new byte[assembler.bodySize()];
            assembler.copyBodyTo(Slice.of(body));
            assertThat(latin1(body)).isEqualTo(fragments.toString());
            fragments.setLength(0);
            assembler.reset();
        }
    }
}
