package io.turnout.codec.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.AMQCommand;
import com.rabbitmq.client.impl.AMQImpl;
import com.rabbitmq.client.impl.Frame;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.PropertiesBuilder;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks the codec against the RabbitMQ client's. */
class FrameCodecTest {
    private final Recorder recorder = new Recorder();
    private final FrameDecoder decoder = new FrameDecoder(recorder);
    private final ByteBuf wire = Unpooled.buffer();
    private final FrameEncoder encoder = new FrameEncoder(bytes -> wire);

    @Test
    void everySplitOfTheStreamGivesTheSameMessages() throws IOException {
        publish("empty", body(0), 10);
        publish("whole", body(10), 10);
        encoder.sendHeartbeat();
        publish("cut", body(25), 10);
        List<String> expected = List.of(seen("empty", 0), seen("whole", 10), "heartbeat", seen("cut", 25));

        for (int first = 0; first <= wire.readableBytes(); first++) {
            for (int second = first; second <= wire.readableBytes(); second += 7) {
                recorder.seen.clear();
                ByteBuf in = Unpooled.buffer();
                decoder.decode(in.writeBytes(wire, 0, first));
                decoder.decode(in.discardReadBytes().writeBytes(wire, first, second - first));
                decoder.decode(in.writeBytes(wire, second, wire.readableBytes() - second));

                assertThat(recorder.seen).isEqualTo(expected);
                assertThat(in.isReadable()).isFalse();
            }
        }
    }

    @Test
    void largeFramesAndReadsAreDecoded() throws IOException {
        Random random = new Random(2);
        List<String> expected = new ArrayList<>();
        for (int index = 0; index < 300; index++) {
            int size = random.nextInt(1 << random.nextInt(20));
            publish("k" + index, body(size), Frames.MAX_FRAME_BYTES - 8);
            expected.add(seen("k" + index, size));
        }
        ByteBuf in = Unpooled.buffer();
        while (wire.isReadable()) {
            decoder.decode(
                    in.discardReadBytes().writeBytes(wire, Math.min(wire.readableBytes(), random.nextInt(300_000))));
        }

        assertThat(recorder.seen).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 900, 950, 1024, 4087, 4088, 4089, 8176, 100_000})
    void bodiesAreCutWithinTheAgreedSize(int size) throws IOException {
        encoder.setMaxFrameBytes(4096);
        Slice properties =
                new PropertiesBuilder().header("h", "x".repeat(size % 2000)).encoded();
        encoder.method(3, Method.BASIC_DELIVER)
                .shortString("tag")
                .int64(9)
                .bit(true)
                .shortString("x")
                .shortString("k")
                .send(properties, Slice.of(body(size)));

        AMQCommand command = new AMQCommand();
        DataInputStream in = new DataInputStream(new ByteBufInputStream(wire));
        Frame frame;
        do {
            frame = Frame.readFrom(in, () -> Integer.MAX_VALUE);
            assertThat(frame.size()).isLessThanOrEqualTo(4096);
        } while (!command.handleFrame(frame));

        assertThat(wire.isReadable()).isFalse();
        assertThat(command.getMethod()).isEqualTo(new AMQImpl.Basic.Deliver("tag", 9, true, "x", "k"));
        assertThat(((AMQP.BasicProperties) command.getContentHeader())
                        .getHeaders()
                        .get("h"))
                .hasToString("x".repeat(size % 2000));
        assertThat(command.getContentBody()).isEqualTo(body(size));
    }

    @Test
    void aDeliveryOfAnyShapeIsWhatTheClientWouldWrite() throws IOException {
        Random random = new Random(4);
        for (int round = 0; round < 5_000; round++) {
            int channel = random.nextInt(65_536);
            String name = "n".repeat(round % 2 == 0 ? 255 : random.nextInt(256));
            String text = "h".repeat(random.nextInt(1100));
            byte[] body = body(1 + random.nextInt(1100));
            write(new AMQImpl.Basic.Deliver(name, round, round % 3 == 0, name, name).toFrame(channel));
            write(new AMQP.BasicProperties.Builder()
                    .headers(Map.of("h", text))
                    .build()
                    .toFrame(channel, body.length));
            write(Frame.fromBodyFragment(channel, ByteBuffer.wrap(body), 0, body.length));
            byte[] theirs = ByteBufUtil.getBytes(wire);
            wire.clear();

            encoder.deliver(
                    encoder.recipient(channel, name),
                    round,
                    round % 3 == 0,
                    Slice.of(name),
                    Slice.of(name),
                    new PropertiesBuilder().header("h", text).encoded(),
                    Slice.of(body));

            assertThat(ByteBufUtil.getBytes(wire)).isEqualTo(theirs);
            wire.clear();
        }
    }

    @Test
    void everyMethodHasTheClientsNameAndLayout() throws IOException {
        for (Method method : Method.values()) {
            encoder.method(1, method);
            for (char kind : method.layout.toCharArray()) {
                switch (kind) {
                    case 'S' -> encoder.shortString("short");
                    case 'L' -> encoder.table(Map.of("k", 1));
                    case '1' -> encoder.bit(true);
                    case '2' -> encoder.uint16(2);
                    case '4' -> encoder.uint32(4);
                    default -> encoder.int64(8);
                }
            }
            encoder.send();
            byte[] ours = ByteBufUtil.getBytes(wire);
            DataInputStream in = new DataInputStream(new ByteBufInputStream(wire));
            var theirs = AMQImpl.readMethodFrom(
                    Frame.readFrom(in, () -> Integer.MAX_VALUE).getInputStream());
            write(theirs.toFrame(1));

            assertThat(theirs.protocolMethodName()).isEqualTo(method.toString());
            assertThat(ByteBufUtil.getBytes(wire)).as("%s", method).isEqualTo(ours);
            wire.clear();
        }
    }

    @Test
    void aLongReplyTextIsCutBetweenCharacters() {
        encoder.method(0, Method.CONNECTION_BLOCKED).replyText("é".repeat(200)).send();
        decoder.decode(wire);

        assertThat(recorder.seen).containsExactly("é".repeat(127));
    }

    @ParameterizedTest
    @CsvSource({
        "08 0000 00000000 00, 501, ends with 0x00",
        "09 0000 00000000 ce, 501, no frame type 9",
        "03 0001 00020001, 501, over the limit of 131072",
        "03 0001 ffffffff, 501, over the limit",
        "08 0000 00000001 00 ce, 501, heartbeat has a payload",
        "01 0001 00000002 003c ce, 501, too short",
        "01 0001 00000004 003c ffff ce, 501, no method 65535",
        "01 0001 00000007 003c0028 0000 09 ce, 501, basic.publish do not fit",
        "01 0001 00000005 005a000a 00 ce, 501, tx.select do not fit",
        "01 0001 00000008 0014000b ffffffff ce, 501, channel.open-ok do not fit",
        "01 0000 00000006 000a003c 01ff ce, 501, not UTF-8",
        "02 0001 00000002 003c ce, 501, content header is too short",
        "02 0001 0000000e 00320000 0000000000000000 0000 ce, 505, class 50",
        "03 0001 00000001 00 ce, 505, expected a method frame"
    })
    void malformedFramesAreNamed(String hex, int code, String cause) {
        wire.writeBytes(ByteBufUtil.decodeHexDump(hex.replace(" ", "")));

        assertThatThrownBy(() -> decoder.decode(wire))
                .isInstanceOfSatisfying(
                        FrameException.class, e -> assertThat(e.code().number()).isEqualTo(code))
                .hasMessageContaining(cause);
    }

    @Test
    void damagedStreamsFailOnlyAsFrameErrors() throws IOException {
        publish("first", body(25), 10);
        publish("second", body(5), 10);
        Random random = new Random(3);
        int refused = 0;
        for (int round = 0; round < 10_000; round++) {
            ByteBuf damaged = wire.copy().setByte(random.nextInt(wire.readableBytes()), random.nextInt());
            try {
                recorder.message.reset();
                decoder.decode(damaged);
            } catch (FrameException expected) {
                refused++;
            }
        }
        assertThat(refused).isBetween(2_000, 8_000);
    }

    private void publish(String key, byte[] body, int fragmentBytes) throws IOException {
        write(new AMQImpl.Basic.Publish(0, "x", key, true, false).toFrame(1));
        write(new AMQP.BasicProperties.Builder()
                .type(key)
                .headers(Map.of("n", 1))
                .build()
                .toFrame(1, body.length));
        for (int at = 0; at < body.length; at += fragmentBytes) {
            write(Frame.fromBodyFragment(1, ByteBuffer.wrap(body), at, Math.min(fragmentBytes, body.length - at)));
        }
    }

    private void write(Frame frame) throws IOException {
        frame.writeTo(new DataOutputStream(new ByteBufOutputStream(wire)));
    }

    private static String seen(String key, int size) {
        return "x " + key + " true {headers={n=1}, type=" + key + "} " + Arrays.hashCode(body(size));
    }

    private static byte[] body(int size) {
        byte[] body = new byte[size];
        new Random(size).nextBytes(body);
        return body;
    }

    private static final class Recorder implements FrameHandler {
        final List<String> seen = new ArrayList<>();
        final PublishAssembler message = new PublishAssembler(UnpooledByteBufAllocator.DEFAULT);

        @Override
        public void onMethod(int channel, Method method, Arguments arguments) {
            if (method == Method.BASIC_PUBLISH) {
                message.onPublish(arguments);
            } else if (method == Method.CONNECTION_BLOCKED) {
                seen.add(arguments.text());
            }
        }

        @Override
        public void onContentHeader(int channel, long bodySize, Slice properties) {
            recordIf(message.onContentHeader((int) bodySize & Integer.MAX_VALUE, properties));
        }

        @Override
        public void onContentBody(int channel, Slice fragment) {
            recordIf(message.onContentBody(fragment));
        }

        @Override
        public void onHeartbeat(int channel) {
            seen.add("heartbeat");
        }

        private void recordIf(boolean whole) {
            if (whole) {
                byte[] body = new byte[message.bodySize()];
                message.copyBodyTo(Slice.of(body));
                seen.add(message.exchange() + " " + message.key() + " " + message.mandatory() + " "
                        + EventProperties.of(message.properties()) + " " + Arrays.hashCode(body));
                message.reset();
            }
        }
    }
}
