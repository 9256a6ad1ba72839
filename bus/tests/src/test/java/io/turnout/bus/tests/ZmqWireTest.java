package io.turnout.bus.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.bus.vip.Agent;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Router;
import io.turnout.testsupport.Ports;
import io.turnout.testsupport.Program;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ZeroMQ router's frames, as libzmq sees them. */
@Tag("interop")
class ZmqWireTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void pythonSpeaksVipToTheRouterAndAnAgent(boolean curve) {
        String address = "tcp://127.0.0.1:" + Ports.free(1)[0];
        PlatformConfig platform = Addresses.platform(home, "zmq", "site", address, curve);
        List.of("java", "one", "two").forEach(platform::enrol);
        try (Router unused = Router.start(platform);
                Agent agent = Agent.connect(platform.agent("java"))) {
            agent.export("add", call -> call.arg(0).asInt() + call.arg(1, "b").asInt());

            assertThat(Program.python(getClass(), "vip.py", address, curve ? home : "")
                            .output())
                    .isEqualTo("ok\n");
            assertThat(agent.ping("")).isPositive();
        }
    }
}
