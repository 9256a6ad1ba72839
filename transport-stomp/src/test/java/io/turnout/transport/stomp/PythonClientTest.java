package io.turnout.transport.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.testsupport.Program;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("interop")
class PythonClientTest extends ServerFixture {
    @ParameterizedTest
    @ValueSource(strings = {"10", "11", "12"})
    void stompPyUsesEveryFrame(String version) {
        Program.python(getClass(), "stomp_client.py", port("stomp"), version).output();
        assertThat(client().subscribe("1", "/queue/jobs").drain()).containsExactly("left behind");
    }
}
