package io.turnout.engine.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.turnout.engine.Slice;
import java.lang.management.ManagementFactory;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventPropertiesTest {
    private final PropertiesBuilder builder = new PropertiesBuilder();

    @Test
    void propertiesSetInAnyOrderAreEncodedInWireOrder() {
        Slice encoded = builder.timestampSeconds(5)
                .header("h", true)
                .persistent(true)
                .contentType("é")
                .encoded();

        assertThat(HexFormat.of().formatHex(encoded.toArray()))
                .isEqualTo("b040" + "02c3a9" + "0000000401687401" + "02" + "0000000000000005");
    }

    @Test
    void allFourteenReadBack() {
        EventProperties properties = all();

        assertThat(properties.validate())
                .hasToString("{content-type=a, content-encoding=b, headers={k=[1, {n=v}]}, delivery-mode=2,"
                        + " priority=200, correlation-id=c, reply-to=d, expiration=10, message-id=e, timestamp=7,"
                        + " type=f, user-id=g, app-id=h, cluster-id=i}");
        assertThat(properties.replyTo()).hasToString("d");
        assertThat(properties.isPersistent()).isTrue();
    }

    @Test
    void noBytesMeanNoProperties() {
        EventProperties none = builder.build().validate();

        assertThat(none.encoded().length()).isZero();
        assertThat(none.isEmpty()).isTrue();
        assertThat(none.contentType()).isNull();
        assertThat(none.priority()).isZero();
        assertThat(none.headers()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0000, 0, 0", "100002, 2, 0", "080007, 0, 7", "18000107, 1, 7"})
    void aDeliveryModeAndAPriorityAreReadAloneOrTogether(String bytes, int mode, int priority) {
        assertThat(hex(bytes).validate().deliveryMode()).isEqualTo(mode);
        assertThat(hex(bytes).priority()).isEqualTo(priority);
    }

    @Test
    void aCopyCanBeChanged() {
        EventProperties original = all();
        assertThat(builder.from(original).encoded().contentEquals(original.encoded()))
                .isTrue();

        EventProperties changed = builder.remove(Property.EXPIRATION)
                .header("x", 1)
                .header("y", "old")
                .header(Slice.of("y"), Slice.of("new"))
                .removeHeader("k")
                .build();

        assertThat(changed.expiration()).isNull();
        assertThat(changed.messageId()).hasToString("e");
        assertThat(changed.headers()).hasSize(2).hasToString("{x=1, y=new}");
    }

    @Test
    void removingAHeaderRemovesItsRepeats() {
        EventProperties repeated = hex("2000" + "00000009" + "016156" + "016256" + "016156");

        assertThat(builder.from(repeated).removeHeader("a").build().headers())
                .hasSize(1)
                .hasToString("{b=null}");
    }

    @Test
    void aRefusedValueLeavesTheBuilderAsItWas() {
        builder.type("kept").header("h", "kept");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.type("é".repeat(128)))
                .withMessage("type is 256 bytes long, and the limit is 255");
        assertThatIllegalArgumentException().isThrownBy(() -> builder.header("h", List.of(new Object())));
        assertThatIllegalArgumentException().isThrownBy(() -> builder.priority(256));
        assertThat(builder.build()).hasToString("{headers={h=kept}, type=kept}");
    }

    @ParameterizedTest
    @CsvSource({
        "80, flags are cut short",
        "0001, more than fourteen",
        "8000, content-type is cut short",
        "80000561, content-type is cut short",
        "2000ffffffff, headers is cut short",
        "000000, 1 bytes follow",
        "180002, priority is cut short",
        "10000200, 1 bytes follow",
        "20000000000301613f, unknown type 0x3F",
        "200000000007016153ffffffff, runs past the end"
    })
    void malformedBytesAreNamed(String bytes, String cause) {
        assertThatThrownBy(hex(bytes)::validate)
                .isInstanceOf(MalformedPropertiesException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void damagedBytesAreRefusedOrFullyReadable() {
        Random random = new Random(1);
        byte[] intact = all().encoded().toArray();
        int refused = 0;
        for (int round = 0; round < 5_000; round++) {
            byte[] bytes = intact.clone();
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            EventProperties properties = EventProperties.of(Slice.of(bytes));
            try {
                properties.validate();
            } catch (MalformedPropertiesException expected) {
                refused++;
                continue;
            }
            assertThat(properties.toString()).startsWith("{");
            assertThat(builder.from(properties).encoded().toArray()).isEqualTo(bytes);
        }
        assertThat(refused).isBetween(1_000, 4_000);
    }

    @Test
    void expiryReachesAllThatWasReturned() {
        EventProperties properties = all();
        Slice type = properties.type();
        FieldTable headers = properties.headers();
        Field element = headers.get("k").asArray().iterator().next();

        properties.expire();

        assertThatIllegalStateException().isThrownBy(properties::priority);
        assertThatIllegalStateException().isThrownBy(type::length);
        assertThatIllegalStateException().isThrownBy(headers::isEmpty);
        assertThatIllegalStateException().isThrownBy(element::asLong);
    }

    @Test
    void writingReadingAndMatchingMakeNoGarbage() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        EventProperties original = all();
        EventProperties view = new EventProperties();
        HeadersMatch match = HeadersMatch.of(Map.of("s", "text"));
        long before = 0;
        int matched = 0;
        for (int round = -100; round < 20_000; round++) {
            if (round == 0) {
                before = threads.getCurrentThreadAllocatedBytes();
                matched = 0;
            }
            view.wrap(builder.from(original)
                            .header("n", round)
                            .header("s", "text")
                            .encoded())
                    .validate();
            for (Field header : view.headers()) {
                if (header.name().contentEquals("n") && header.asLong() == round && match.matches(view.headers())) {
                    matched += view.replyTo().length();
                }
            }
            view.expire();
        }
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;

        assertThat(matched).isEqualTo(20_000);
        assertThat(allocated).isLessThan(20_000);
    }

    private static EventProperties hex(String bytes) {
        return EventProperties.of(Slice.of(HexFormat.of().parseHex(bytes)));
    }

    private static EventProperties all() {
        return new PropertiesBuilder()
                .clusterId("i")
                .appId("h")
                .userId("g")
                .type("f")
                .timestampSeconds(7)
                .messageId("e")
                .expiration("10")
                .replyTo("d")
                .correlationId("c")
                .priority(200)
                .deliveryMode(2)
                .headers(Map.of("k", List.of(1, Map.of("n", "v"))))
                .contentEncoding("b")
                .contentType("a")
                .build();
    }
}
