package io.turnout.codec.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.turnout.codec.stomp.StompDecoderTest.Frame;
import io.turnout.engine.Slice;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StompEncoderTest {
    private final StompEncoder encoder = new StompEncoder();
    private final ByteBuf out = Unpooled.buffer();

    @Test
    void escapesHeadersAndCountsBytes() {
        encoder.begin(StompCommand.MESSAGE).header("k", "a:b\nc\rd\\e").end(out, Slice.of("Þórður"));
        assertThat(out.toString(UTF_8)).isEqualTo("MESSAGE\nk:a\\cb\\nc\\rd\\\\e\ncontent-length:9\n\nÞórður\0");
    }

    @Test
    void leavesTheHandshakeUnescaped() {
        encoder.begin(StompCommand.CONNECT)
                .header(StompHeader.PASSCODE, "a:b\\c")
                .end(out);
        assertThat(out.toString(UTF_8)).isEqualTo("CONNECT\npasscode:a:b\\c\n\n\0");
    }

    @Test
    void writesNumbers() {
        Random random = new Random(3);
        Stream.of(
                        LongStream.rangeClosed(-11, 10_000),
                        LongStream.iterate(10, power -> power * 10).limit(18).flatMap(n -> LongStream.of(n - 1, n, -n)),
                        random.longs(10_000).map(number -> number >> random.nextInt(Long.SIZE)),
                        LongStream.of(Long.MAX_VALUE, Long.MIN_VALUE))
                .flatMapToLong(numbers -> numbers)
                .forEach(number -> {
                    encoder.begin(StompCommand.ACK)
                            .header(StompHeader.ID, number)
                            .repeatAs(StompHeader.ACK);
                    encoder.end(out.clear());
                    assertThat(out.toString(UTF_8)).isEqualTo("ACK\nid:" + number + "\nack:" + number + "\n\n\0");
                });
    }

    @ParameterizedTest
    @EnumSource
    void noTextForgesAHeaderOrAFrame(StompVersion version) {
        Random random = new Random(12);
        encoder.version(version);
        for (int round = 0; round < 300; round++) {
            String name = "k" + awkwardText(random, 20);
            String value = awkwardText(random, 40);
            String body = awkwardText(random, 300);
            encoder.begin(StompCommand.SEND).header(name, value).end(out.clear(), Slice.of(body));

            List<Frame> frames = StompDecoderTest.decode(version, out.toString(UTF_8));
            assertThat(frames).hasSize(1);
            assertThat(frames.get(0).body()).isEqualTo(body);
            assertThat(frames.get(0).headers()).hasSize(2);
            if (version != StompVersion.V1_0) {
                assertThat(frames.get(0).headers())
                        .containsEntry(name.replace('\0', '\uFFFD'), value.replace('\0', '\uFFFD'));
            }
        }
    }

    private static String awkwardText(Random random, int longest) {
        String alphabet = "\n\r\0:\\\tÞ" + "n".repeat(random.nextInt(100));
        StringBuilder text = new StringBuilder();
        random.ints(random.nextInt(longest), 0, alphabet.length()).forEach(at -> text.append(alphabet.charAt(at)));
        return text.toString();
    }
}
