package io.turnout.stress.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.integrations.psim.PsimEncoding;
import io.turnout.integrations.psim.PsimEvent;
import java.util.List;

/** An event that can be read comes back the same from JSON, and from text unless that refuses to hold it. */
class PsimFuzzTest extends FuzzTarget {
    @Override
    protected List<byte[]> seeds() {
        return texts(
                "\uFEFFMACRO|1|RUN\r\n",
                "{\"Type\":\"CAM\",\"Id\":1,\"Action\":\"é\",\"Params\":{\"a\":\"\\u0062\",\"n\":[1.5,null]}}",
                "{\"Type\":\"\\ufeffCAM\",\"Id\":\"\\ud800\",\"Action\":\"ARM\"}",
                "{\"Type\":\"\\\"a\",\"Id\":\"\",\"Action\":\"b\\\"\"}");
    }

    @Override
    protected boolean check(byte[] input) {
        PsimEvent event;
        try {
            event = PsimEvent.parse(input);
        } catch (IllegalArgumentException refusal) {
            assertThat(refusal).hasMessageContaining("PSIM event");
            return false;
        }
        assertThat(PsimEvent.parse(PsimEncoding.JSON.encode(event))).isEqualTo(event);
        byte[] text;
        try {
            text = PsimEncoding.TEXT.encode(event);
        } catch (IllegalArgumentException refusal) {
            assertThat(refusal).hasMessageEndingWith("as JSON");
            return true;
        }
        assertThat(PsimEvent.parse(text)).isEqualTo(event);
        return true;
    }
}
