package io.turnout.integrations.psim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PsimEventTest {
    @Test
    void bothEncodingsAreThoseOfTheVendorsExamples() {
        String json =
                "{\"Type\":\"MACRO\",\"Id\":\"1\",\"Action\":\"RUN\",\"Params\":{\"test1\":\"+++\",\"test2\":\"000\"}}";

        assertThat(parse(json)).isEqualTo(new PsimEvent("MACRO", "1", "RUN", Map.of("test1", "+++", "test2", "000")));
        assertThat(PsimEncoding.JSON.encode(parse(json))).asString(UTF_8).isEqualTo(json);
        assertThat(parse("CAM|1|HELLO\r\n")).isEqualTo(PsimEvent.of("CAM", "1", "HELLO"));
        assertThat(PsimEncoding.TEXT.encode(parse("CORE||SAVE")))
                .asString(UTF_8)
                .isEqualTo("CORE||SAVE");
        assertThat(PsimKeys.event(parse(json))).isEqualTo("psim.event.MACRO.1.RUN");
        assertThat(PsimKeys.command("ASUS")).isEqualTo("psim.ASUS");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "CAM|1",
                "CAM|1|2|RUN",
                "|1|RUN",
                "[]",
                "{\"Type\":\"CAM\"}",
                "{\"Type\":\"CAM\",\"Id\":1.10,\"Action\":\"RUN\"}"
            })
    void whatCouldBeMisreadIsRefused(String body) {
        assertThatThrownBy(() -> parse(body))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("PSIM event");
    }

    @Test
    void aBarNeedsJsonAndADotStaysInOneWord() {
        PsimEvent event = PsimEvent.of("CAM", "1.2|3", "RUN");

        assertThatThrownBy(() -> PsimEncoding.TEXT.encode(event)).hasMessageContaining("as JSON");
        assertThat(PsimEvent.parse(PsimEncoding.JSON.encode(event))).isEqualTo(event);
        assertThat(PsimKeys.event(event)).isEqualTo("psim.event.CAM.1%2E2|3.RUN");
    }

    private static PsimEvent parse(String body) {
        return PsimEvent.parse(body.getBytes(UTF_8));
    }
}
