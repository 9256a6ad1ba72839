package io.turnout.codec.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StompDecoderTest {
    private static final StompLimits SMALL = new StompLimits(3, 64, 10);

    record Frame(StompCommand command, Map<String, String> headers, String body) {}

    @Test
    void unescapesOnceWithEitherLineEnd() {
        for (String end : List.of("\n", "\r\n")) {
            assertThat(decode(StompVersion.V1_2, "SEND" + end + "k\\c:a\\cb\\nc\\rd\\\\n" + end + end + "Þ\0"))
                    .containsExactly(new Frame(StompCommand.SEND, Map.of("k:", "a:b\nc\rd\\n"), "Þ"));
        }
    }

    @Test
    void eachVersionHasItsOwnEscapes() {
        assertThat(headers(StompVersion.V1_0, "SEND\nk:a\\nb:c\n\n\0")).isEqualTo(Map.of("k", "a\\nb:c"));
        assertThat(headers(StompVersion.V1_1, "SEND\nk:a\\nb\r\n\n\0")).isEqualTo(Map.of("k", "a\nb\r"));
        assertThatThrownBy(() -> decode(StompVersion.V1_1, "SEND\nk:\\r\n\n\0")).hasMessageContaining("STOMP 1.1");
    }

    @Test
    void connectHasNoEscapesAndStompMayHave() {
        assertThat(headers(StompVersion.V1_2, "CONNECT\nk:a\\cb\\x\n\n\0")).isEqualTo(Map.of("k", "a\\cb\\x"));
        assertThat(headers(StompVersion.V1_2, "STOMP\nk:a\\cb\\x\n\n\0")).isEqualTo(Map.of("k", "a:b\\x"));
    }

    @Test
    void onlyVersion10IgnoresPadding() {
        assertThat(headers(StompVersion.V1_0, "ACK\r\nid: 1\r\n\r\n\0")).isEqualTo(Map.of("id", "1"));
        assertThat(headers(StompVersion.V1_2, "ACK\nid: 1 \n\n\0")).isEqualTo(Map.of("id", " 1 "));
    }

    @Test
    void theFirstOfARepeatedHeaderCounts() {
        assertThat(headers(StompVersion.V1_2, "SEND\nid:1\nk:\nid:2\nk:3\n\n\0"))
                .isEqualTo(Map.of("id", "1", "k", ""));
    }

    @Test
    void contentLengthCarriesNulAndHeartBeatsAreSkipped() {
        assertThat(decode(StompVersion.V1_2, "\n\r\nSEND\ncontent-length:3\n\na\0b\0\n\nACK\n\n\0\r\n"))
                .containsExactly(
                        new Frame(StompCommand.SEND, Map.of("content-length", "3"), "a\0b"),
                        new Frame(StompCommand.ACK, Map.of(), ""));
    }

    @Test
    void knowsEveryCommandAndHeaderAndNoNearMiss() {
        for (StompCommand command : StompCommand.values()) {
            assertThat(decode(StompVersion.V1_2, command + "\n\n\0").get(0).command())
                    .isEqualTo(command);
        }
        for (StompHeader header : StompHeader.values()) {
            String name = header.toString();
            StompDecoder decoder = new StompDecoder(StompLimits.DEFAULT);
            decoder.decode(Unpooled.copiedBuffer(
                    "SEND\n" + name + "x:1\n" + name.substring(0, name.length() - 1) + "_:2\n" + name + ":0\n\n\0",
                    UTF_8));
            assertThat(decoder.frame().text(header)).isEqualTo("0");
        }
    }

    @Test
    void namesEachFaultWithoutWaitingForTheRest() {
        Map.of(
                        "SNED\n", "unknown command 'SNED'",
                        "GET /index.html", "unknown command 'GET /index.h'",
                        "SEND\nk\n", "header 1 has no colon",
                        "SEND\n:v\n", "header 1 has no name",
                        "SEND\nk:v\\\n", "backslash",
                        "SEND\nk:v\0", "blank line",
                        "SEND\ncontent-length:-1\n\n", "whole number",
                        "SEND\ncontent-length:1\n\nab", "does not end after")
                .forEach(StompDecoderTest::assertRefused);
    }

    @Test
    void limitsAreExact() {
        String largest = "SEND\na:\nb:\nc:" + "v".repeat(49) + "\n\n0123456789\0";
        assertThat(feed(new StompDecoder(SMALL), largest.getBytes(UTF_8), 1, 1)).hasSize(1);
        assertRefused(largest.replace("c:", "cc:"), "limit of 64 bytes");
        assertRefused("SEND\na:\na:\na:\na:\n", "limit of 3 headers");
        assertRefused("SEND\n\n0123456789a", "limit of 10 bytes");
        assertRefused("SEND\ncontent-length:11\n\n", "limit of 10 bytes");
        assertRefused("SEND\ncontent-length:4294967297\n\n", "limit of 10 bytes");
    }

    @Test
    void takesTheLargestFrameAByteAtATime() {
        String frame = "SEND\nk:" + "v".repeat(65_000) + "\n\n" + "b".repeat(4 << 20) + "\0";
        List<Frame> frames = feed(new StompDecoder(StompLimits.DEFAULT), frame.getBytes(UTF_8), 1, 1);
        assertThat(frames.get(0).body()).hasSize(4 << 20);
        assertThat(frames.get(0).headers().get("k")).hasSize(65_000);
    }

    @Test
    void damagedInputGivesTheSameOutcomeHoweverItIsSplit() {
        Random random = new Random(5);
        byte[] clean = "SEND\r\ndestination:/a\\cb\ncontent-length:2\n\nab\0\nACK\nid:12345678\n\n\0".getBytes(UTF_8);
        byte[] damage = "\n\r\0:\\c9".getBytes(UTF_8);
        for (int round = 0; round < 5_000; round++) {
            byte[] bytes = clean.clone();
            for (int i = 0; i < 2; i++) {
                bytes[random.nextInt(bytes.length)] = damage[random.nextInt(damage.length)];
            }
            assertThat(outcome(bytes, 1 + random.nextInt(9))).isEqualTo(outcome(bytes, bytes.length));
        }
    }

    private static Object outcome(byte[] bytes, int step) {
        try {
            return feed(new StompDecoder(StompLimits.DEFAULT), bytes, step, step);
        } catch (StompException e) {
            return "refused";
        }
    }

    private static void assertRefused(String text, String cause) {
        for (int step : new int[] {1, text.length()}) {
            assertThatThrownBy(() -> feed(new StompDecoder(SMALL), text.getBytes(UTF_8), step, step))
                    .isInstanceOf(StompException.class)
                    .hasMessageContaining(cause);
        }
    }

    private static Map<String, String> headers(StompVersion version, String text) {
        return decode(version, text).get(0).headers();
    }

    /** Decodes the text split at each byte in turn, and requires the same frames every time. */
    static List<Frame> decode(StompVersion version, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        StompDecoder decoder = new StompDecoder(StompLimits.DEFAULT);
        decoder.version(version);
        List<Frame> frames = feed(decoder, bytes, 1, 1);
        for (int split = 1; split <= bytes.length; split++) {
            assertThat(feed(decoder, bytes, split, bytes.length)).isEqualTo(frames);
        }
        return frames;
    }

    private static List<Frame> feed(StompDecoder decoder, byte[] bytes, int first, int step) {
        List<Frame> frames = new ArrayList<>();
        ByteBuf in = Unpooled.buffer();
        for (int at = 0, size = first; at < bytes.length; at += size, size = step) {
            in.discardReadBytes().writeBytes(Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + size)));
            while (decoder.decode(in)) {
                StompFrame frame = decoder.frame();
                frames.add(new Frame(frame.command(), frame.headers(), new String(frame.body(), UTF_8)));
            }
        }
        return frames;
    }
}
