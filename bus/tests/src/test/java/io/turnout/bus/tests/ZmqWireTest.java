package io.turnout.bus.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.bus.vip.Agent;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Router;
import io.turnout.bus.vip.VipConnection;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipSource;
import io.turnout.testsupport.Ports;
import io.turnout.testsupport.Program;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The frames of the ZeroMQ router and of an agent, as libzmq sees them. */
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

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anAgentSpeaksToALibzmqRouter(boolean curve) throws InterruptedException {
        String address = "tcp://127.0.0.1:" + Ports.free(1)[0];
        PlatformConfig platform = Addresses.platform(home, "zmq", "site", address, curve);
        platform.enrol("java");
        try (Program mirror = Program.python(getClass(), "mirror.py", address, curve ? home : "")) {
            mirror.awaitLine("ready");
            try (VipConnection agent = VipConnection.open(platform.agent("java"))) {
                Received<List<String>> echoes = new Received<>();
                agent.subscribe(VipSource.INBOX, echo -> echoes.add(List.of(echo.text(0), echo.text(1))));
                for (int length : List.of(0, 1, 222, 223, 255, 256, 4_000_000, 31, 32)) {
                    agent.send(VipMessage.of("peer", "1", "custom", "x".repeat(length)));

                    assertThat(echoes.next()).isEqualTo(List.of("x".repeat(length), "java"));
                }
            }
        }
    }
}
