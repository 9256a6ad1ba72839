package io.turnout.engine.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.turnout.engine.Slice;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class FieldTableTest {
    static Stream<Arguments> values() {
        return Stream.of(
                Arguments.of('t', "01", true, true),
                Arguments.of('b', "ff", (byte) -1, true),
                Arguments.of('B', "ff", (short) 255, false),
                Arguments.of('s', "fffe", (short) -2, true),
                Arguments.of('u', "fffe", 65534, false),
                Arguments.of('I', "fffffffd", -3, true),
                Arguments.of('i', "fffffffd", 4294967293L, false),
                Arguments.of('l', "fffffffffffffffc", -4L, true),
                Arguments.of('L', "0000000100000000", 1L << 32, false),
                Arguments.of('f', "3fc00000", 1.5f, true),
                Arguments.of('d', "3ff8000000000000", 1.5, true),
                Arguments.of('D', "02fffffec6", new BigDecimal("-3.14"), true),
                Arguments.of('T', "0000000000000009", Instant.ofEpochSecond(9), true),
                Arguments.of('T', "7fffffffffffffff", Long.MAX_VALUE, false),
                Arguments.of('S', "00000002c39e", "Þ", true),
                Arguments.of('S', "00000001ff", new byte[] {-1}, false),
                Arguments.of('x', "0000000161", new byte[] {'a'}, true),
                Arguments.of('A', "00000003740156", Arrays.asList(true, null), true),
                Arguments.of('F', "0000000401617400", Map.of("a", false), true),
                Arguments.of('V', "", null, true));
    }

    @ParameterizedTest
    @MethodSource("values")
    void everyTypeIsReadAndWritten(char tag, String content, Object value, boolean writtenAlike) {
        byte[] bytes = HexFormat.of().parseHex("016b" + Integer.toHexString(tag) + content);

        assertThat(new FieldTable().wrap(Slice.of(bytes)).toMap().get("k")).isEqualTo(value);
        assertThat(Arrays.equals(FieldTable.encode(Collections.singletonMap("k", value)), bytes))
                .isEqualTo(writtenAlike);
    }

    @Test
    void lookUpsAreTyped() {
        FieldTable table = FieldTable.of(Map.of("n", (short) 7, "text", "seven", "nested", Map.of("d", 0.5)));

        assertThat(table.getLong("n", 0)).isEqualTo(7);
        assertThat(table.getLong("missing", -1)).isEqualTo(-1);
        assertThat(table.getString("text")).isEqualTo("seven");
        assertThat(table.get("nested").asTable().getDouble("d", 0)).isEqualTo(0.5);
        assertThatIllegalStateException()
                .isThrownBy(() -> table.getLong("text", 0))
                .withMessage("the field is of type STRING, not a whole number");
    }

    @Test
    void nestingIsLimited() {
        assertThat(nestedArrays(FieldTable.MAX_DEPTH - 1).toMap()).containsKey("");
        assertThatIllegalArgumentException().isThrownBy(nestedArrays(FieldTable.MAX_DEPTH)::validate);
        assertThatIllegalArgumentException()
                .isThrownBy(nestedArrays(100_000)::toMap)
                .withMessageContaining("more than 64 deep");

        Map<String, Object> cycle = new HashMap<>();
        cycle.put("self", List.of(cycle));
        assertThatIllegalArgumentException().isThrownBy(() -> FieldTable.encode(cycle));
    }

    private static FieldTable nestedArrays(int count) {
        ByteBuffer bytes = ByteBuffer.allocate(1 + 5 * count).put((byte) 0);
        while (bytes.hasRemaining()) {
            bytes.put((byte) 'A').putInt(bytes.remaining() - 4);
        }
        return new FieldTable().wrap(Slice.of(bytes.array()));
    }
}
