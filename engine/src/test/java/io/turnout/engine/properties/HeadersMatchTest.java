package io.turnout.engine.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HeadersMatchTest {
    @Test
    void allIsTheDefault() {
        assertThat(matches(Map.of("a", 1, "b", "x"), Map.of("b", "x", "a", 1, "c", 3)))
                .isTrue();
        assertThat(matches(Map.of("a", 1, "b", "x"), Map.of("a", 1))).isFalse();
        assertThat(matches(Map.of(), Map.of())).isTrue();
    }

    @Test
    void anyNeedsOne() {
        assertThat(matches(Map.of("x-match", "any", "a", 1, "b", 2), Map.of("a", 0, "b", 2)))
                .isTrue();
        assertThat(matches(Map.of("x-match", "any", "a", 1), Map.of("a", 0))).isFalse();
        assertThat(matches(Map.of("x-match", "any"), Map.of("a", 0))).isFalse();
    }

    @Test
    void namesStartingWithXCountOnlyWhenAskedFor() {
        assertThat(matches(Map.of("x-match", "all", "x-a", 1), Map.of())).isTrue();
        assertThat(matches(Map.of("x-match", "all-with-x", "x-a", 1), Map.of())).isFalse();
        assertThat(matches(Map.of("x-match", "any", "x-a", 1), Map.of("x-a", 1)))
                .isFalse();
        assertThat(matches(Map.of("x-match", "any-with-x", "x-a", 1), Map.of("x-a", 1)))
                .isTrue();
    }

    @Test
    void valuesAreComparedAcrossTypes() {
        assertThat(matches(Map.of("a", 1), Map.of("a", 1L))).isTrue();
        assertThat(matches(Map.of("a", 1), Map.of("a", 1.0))).isTrue();
        assertThat(matches(Map.of("a", "1"), Map.of("a", new byte[] {'1'}))).isTrue();
        assertThat(matches(Map.of("a", "1"), Map.of("a", 1))).isFalse();
        assertThat(matches(Map.of("a", true), Map.of("a", (byte) 1))).isFalse();
    }

    @Test
    void aNullArgumentAsksForPresence() {
        assertThat(matches(Collections.singletonMap("a", null), Map.of("a", 5))).isTrue();
        assertThat(matches(Collections.singletonMap("a", null), Map.of("b", 5))).isFalse();
    }

    @Test
    void anUnknownModeIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> HeadersMatch.of(Map.of("x-match", "most")))
                .withMessageContaining("'most'");
    }

    private static boolean matches(Map<String, ?> arguments, Map<String, ?> headers) {
        return HeadersMatch.of(arguments).matches(FieldTable.of(headers));
    }
}
